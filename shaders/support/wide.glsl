// One sum of floats, as a double in a ledger.

uint64_t address_of(uint entry) {
  return ledger.address + uint64_t(entry) * ENTRY_BYTES + OFFSET;
}

// An entry of +0 was never touched. So +0 is added as something far too small for a float, which still turns -0 into +0.
void take(uint element, double value) {
  atomicAdd(double_at[address_of(entry_for(element))], doubleBitsToUint64(value) == 0ul ? 1e-300lf : value);
}

float with_total(float old, double total) {
  return float(double(old) + total);
}

void settle(uint entry, uint element) {
  uint64_t bits = uint64_t_at[address_of(entry)];
  if (bits != 0ul) {
    uint64_t_at[address_of(entry)] = 0ul;
    update(element, uint64BitsToDouble(bits));
  }
}
