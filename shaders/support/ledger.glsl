// Where the sums of one parameter wait. A hashed ledger is at most half full, and has each entry's key after all
// the sums: one more than its element, or 0.

uint64_t key_address(uint entry) {
  return ledger.address + uint64_t(ledger.entries) * ENTRY_BYTES + uint64_t(entry) * uint_size;
}

bool claims(uint entry, uint element) {
  uint holder = atomicCompSwap(uint_at[key_address(entry)], 0u, element + 1u);
  return holder == 0u || holder == element + 1u;
}

// Neighbours stay together, eight at a time. The stride is odd, so it reaches every entry.
uint find_entry(uint element) {
  const uint STRIDE = 9u;
  uint last = ledger.entries - 1u, entry = (scramble(element / 8u) * 8u + element % 8u) & last;
  bool is_found = claims(entry, element);
  // A loop would spend the driver's budget of iterations.
  if (HAS_BUDGET) [[unroll]] for (uint i = 0u; i < 4u; i++) if (!is_found) is_found = claims(entry = entry + STRIDE & last, element);
  if (!is_found) for (uint left = last; left > 0u && !is_found; left--) is_found = claims(entry = entry + STRIDE & last, element);
  fault_unless(is_found, SITE);
  return entry;
}

uint entry_for(uint element) {
  if (IS_HASHED) return find_entry(element);
  else return element;
}

void settle() {
  for (uint i = 0u; i < SETTLED_EACH; i++) {
    uint entry = settled_entry(i), key = entry + 1u;
    if (entry < ledger.entries) {
      if (IS_HASHED) key = uint_at[key_address(entry)];
      if (IS_HASHED && key != 0u) uint_at[key_address(entry)] = 0u;
      if (key != 0u) settle_entry(entry, key - 1u);
    }
  }
}
