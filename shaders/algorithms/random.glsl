// A vec's scalars are made of the words of stream 0, in order: one for each, or two, the low one first.
// Defined by the caller: SCALAR; BLOCK, a vector of the EACH that one block makes; and FROM_BITS, which makes one.
#include "library/philox.glsl"

bool top_bit(uint word) {
  return word >= 0x80000000u;
}

// The bits of a float16_t in [0, 1), from the top 11.
uint16_t unit_half_bits(uint word) {
  return uint16_t(packHalf2x16(vec2(unit_float(word & 0xffe00000u), 0)));
}

BLOCK made_of(int64_t seed, int block) {
  uvec4 words = philox(uvec4(block, 0, 0, 0), unpackUint2x32(uint64_t(seed)));
#if EACH == 2
  return BLOCK(FROM_BITS(packUint2x32(words.xy)), FROM_BITS(packUint2x32(words.zw)));
#else
  return BLOCK(FROM_BITS(words.x), FROM_BITS(words.y), FROM_BITS(words.z), FROM_BITS(words.w));
#endif
}

kernel void draw_blocks(uniform int64_t seed, out BLOCK block) {
  block = made_of(seed, space.index);
}

kernel void draw_rest(uniform int64_t seed, uniform int blocks, out SCALAR x) {
  x = made_of(seed, blocks + space.index / EACH)[space.index % EACH];
}
