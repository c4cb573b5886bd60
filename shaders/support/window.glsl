// An exact sum of floats in a register. It holds the terms whose exponents lie in a window, which moves up to the
// greatest so far; any other term is passed on by itself.

const uint SPAN = 30u, ROOM_ABOVE = 4u;

int64_t held;
uint base = 1u; // the least exponent in the window
bool saw_plus_zero;

void flush() {
  if (held != 0) pass(0u, Scaled(held, int(base) - 1));
  held = 0;
}

void take(uint key, uint bits) {
  uint exponent = bits >> 23 & 255u, shift = exponent - base;
  int sign = int(bits) >> 31, scale = shift < SPAN ? (1 << (shift & 31u) ^ sign) - sign : 0;
  held += int64_t(int(bits & 0x7fffffu | 0x800000u)) * int64_t(scale);
  saw_plus_zero = saw_plus_zero || bits == 0u;
  bool is_left = shift >= SPAN && bits << 1 != 0u, is_full = uint(held >> 32) + (1u << 29) >= 1u << 30;
  if (is_left || is_full) {
    bool moves = exponent >= base + SPAN && exponent < 255u;
    if (moves || is_full) flush();
    if (moves) base = min(exponent + ROOM_ABOVE, 254u) + 1u - SPAN;
    Scaled term = unpack(bits);
    if (moves) held = term.amount << exponent - base;
    else if (is_left) pass(0u, term);
  }
}

void finish() {
  flush();
  if (saw_plus_zero) pass(0u, unpack(0u));
}
