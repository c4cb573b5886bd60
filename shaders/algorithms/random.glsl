// Element i is made of the first words of stream i: one for each component, or two, the low one first.
// Defined by the caller: ELEMENT, of COMPONENTS scalars; QUAD, of four; FROM_BITS, which makes one; and IS_WIDE, if a
// scalar has 64 bits.
#include "library/random.glsl"

bool top_bit(uint word) {
  return word >= 0x80000000u;
}

kernel void draw(uniform int64_t seed, out ELEMENT x) {
  uvec4 words = random_block(uint64_t(seed), uint(space.index), 0u);
#if IS_WIDE
  uvec4 more = COMPONENTS > 2 ? random_block(uint64_t(seed), uint(space.index), 1u) : uvec4(0u);
  u64vec4 bits = u64vec4(packUint2x32(words.xy), packUint2x32(words.zw), packUint2x32(more.xy), packUint2x32(more.zw));
#else
  uvec4 bits = words;
#endif
  x = ELEMENT(QUAD(FROM_BITS(bits.x), FROM_BITS(bits.y), FROM_BITS(bits.z), FROM_BITS(bits.w)));
}
