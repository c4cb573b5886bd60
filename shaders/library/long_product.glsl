// The upper 64 bits of a * b.
uint64_t high_product(uint64_t a, uint64_t b) {
  uvec2 x = unpackUint2x32(a), y = unpackUint2x32(b);
  uint64_t first = uint64_t(x.y) * y.x + (uint64_t(x.x) * y.x >> 32), second = uint64_t(x.x) * y.y + uint(first);
  return uint64_t(x.y) * y.y + (first >> 32) + (second >> 32);
}
