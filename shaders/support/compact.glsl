// One sum of floats in a ledger, on a device with no double, where an exact one would take too much memory. An entry
// is a Scaled in one word, and so about as precise as a double: the amount, over 10 bits of position.

const int BIAS = 64, LEADING = 51;
const uint POSITION_BITS = 10u, HAS_FLAGS = (1u << POSITION_BITS) - 1u;

uint64_t address_of(uint entry) {
  return ledger.address + uint64_t(entry) * ENTRY_BYTES + OFFSET;
}

Scaled held_in(uint64_t word) {
  uint position = uint(word) & HAS_FLAGS;
  return Scaled(int64_t(word) >> POSITION_BITS, position == HAS_FLAGS ? -BIAS : int(position) - BIAS + 1);
}

int top_bit(int64_t amount) {
  uvec2 halves = unpackUint2x32(uint64_t(abs(amount)));
  return halves.y != 0u ? 32 + findMSB(halves.y) : findMSB(halves.x);
}

// The amount at another position, to the nearest.
int64_t moved_to(Scaled term, int position) {
  int shift = clamp(position - term.position, -63, 63);
  return shift <= 0 ? term.amount << -shift : (term.amount >> shift - 1) + 1 >> 1;
}

int top_of(Scaled term) {
  return term.amount == 0 ? 0 : term.position + top_bit(term.amount);
}

// A word that has been touched is never 0.
uint64_t with_term(uint64_t word, Scaled term) {
  Scaled held = held_in(word);
  uint flags = (held.position == -BIAS ? uint(held.amount) : 0u) | (term.position < 0 ? uint(term.amount) & ~SAW_PLUS_ZERO : 0u);
  bool is_minus_zero = term.amount == 0;
  term.amount = term.position < 0 ? int64_t(0) : term.amount;
  int position = max(top_of(held), top_of(term)) - LEADING + 1;
  uint64_t sum = uint64_t(moved_to(held, position) + moved_to(term, position)) << POSITION_BITS | uint(position + BIAS - 1);
  return is_minus_zero ? word : flags != 0u ? uint64_t(flags << POSITION_BITS | HAS_FLAGS) : sum;
}

void take(uint element, Scaled term) {
  add_at(address_of(entry_for(element)), term);
}

float with_total(float old, uint64_t word) {
  Scaled total = held_in(with_term(word, unpack(floatBitsToUint(old))));
  uint special = unless_finite(floatBitsToUint(old), total.position == -BIAS ? uint(total.amount) : 0u);
  int top = top_bit(total.amount | int64_t(total.amount == 0));
  uint magnitude = nearest(uint64_t(abs(total.amount)) << 63 - top, uint(max(total.position + top, 0)), false);
  return uintBitsToFloat(special != 0u ? special : total.amount == 0 ? 0u : total.amount < 0 ? magnitude | SIGN : magnitude);
}

void settle(uint entry, uint element) {
  uint64_t word = uint64_t_at[address_of(entry)];
  if (word != 0ul) {
    uint64_t_at[address_of(entry)] = 0ul;
    update(element, word);
  }
}
