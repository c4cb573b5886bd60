// Defined by the caller: ELEMENT, the WIDE type of 32 bits or more that holds it, FETCH_EXTREME, and what
// keys.glsl takes for WIDE.
#include "algorithms/keys.glsl"
#ifndef TO_BITS
#define TO_BITS WORD
#endif

kernel void extreme(in ELEMENT x, atomic WIDE best) {
  best.FETCH_EXTREME(x);
}

kernel void first_equal(in ELEMENT x, uniform WIDE best, atomic int first) {
  if (order_of(TO_BITS(x)) == order_of(TO_BITS(best))) first.fetch_min(space.index);
}
