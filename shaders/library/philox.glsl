// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3" (SC 2011). A seed
// has 2^64 streams of words, and any block of four can be made directly.

uvec4 philox(uvec4 counter, uvec2 key) {
  [[unroll]] for (int turn = 0; turn < 10; turn++) {
    // One wide product is faster on NVIDIA than the two halves of umulExtended.
    uvec2 first = unpackUint2x32(counter.x * 0xD2511F53ul), second = unpackUint2x32(counter.z * 0xCD9E8D57ul);
    counter = uvec4(second.y ^ counter.y ^ key.x, second.x, first.y ^ counter.w ^ key.y, first.x);
    key += uvec2(0x9E3779B9u, 0xBB67AE85u);
  }
  return counter;
}

// In [0, 1), from the top 24 bits.
float unit_float(uint word) {
  return float(int(word >> 8)) * (1.0f / 16777216.0f);
}

// The bits of a double in [0, 1), from the top 53. It needs no float64.
uint64_t unit_double_bits(uint64_t words) {
  uint64_t numerator = words >> 11;
  int top = int(findMSB(numerator));
  // The leading bit carries into the exponent.
  return numerator == 0u ? 0ul : (uint64_t(1023 - 53 + top - 1) << 52) + (numerator << 52 - top);
}
