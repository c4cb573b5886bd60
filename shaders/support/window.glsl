// An exact sum of floats in a register. It holds the terms whose exponents lie in a window, which moves up to the
// greatest so far; any other term is passed on by itself.

const uint SPAN = 30u, ROOM_ABOVE = 4u, LEAST_BASE = 23u;

int64_t held;
uint base = LEAST_BASE;           // the least exponent in the window
float scale = 1.7014118346e38;    // 2^(150 - base), which makes each term in it a whole number
uint least_bits = ~0u;            // 0 once there has been a +0

void flush() {
  if (held != 0) pass(0u, Scaled(held, int(base) - 1));
  held = 0;
}

// What is not full has room for 256 more terms.
bool is_full() {
  return uint(held >> 32) + (1u << 29) >= 1u << 30;
}

void end_row() {
  if (is_full()) flush();
}

void take(uint key, uint bits) {
  bool fits = (bits << 1) - (base << 24) < SPAN << 24;
  held += int64_t(fits ? uintBitsToFloat(bits) * scale : 0.0);
  least_bits = min(least_bits, bits);
  if (!fits && bits << 1 != 0u) {
    uint exponent = bits >> 23 & 255u;
    Scaled term = unpack(bits);
    if (exponent >= base + SPAN && exponent < 255u) {
      Scaled old = Scaled(held, int(base) - 1);
      base = min(exponent + ROOM_ABOVE, 254u) + 1u - SPAN;
      scale = uintBitsToFloat(277u - base << 23);
      held = term.amount << exponent - base;
      term = old;
    }
    if (term.amount != 0) pass(0u, term);
  }
  if (ROWS_ARE_LONG) end_row();
}

void finish() {
  flush();
  if (least_bits == 0u) pass(0u, unpack(0u));
}
