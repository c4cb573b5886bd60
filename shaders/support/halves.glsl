// A 64-bit update as two of 32 bits, for words that nothing reads meanwhile.

void update(At at, uint64_t operand) {
  uvec2 halves = unpackUint2x32(operand);
  uint old = update_half(at, halves.x), high = halves.y + (CARRIES && old > ~halves.x ? 1u : 0u);
  if (!CARRIES || high != 0u) update_half(at + STRIDE, high);
}
