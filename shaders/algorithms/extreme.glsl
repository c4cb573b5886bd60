// Defined by the caller: the WIDE type of 32 bits or more that holds an element, and FINDS_MIN, FINDS_MAX or both.
#include "algorithms/chain.glsl"

kernel void extreme(REDUCED atomic WIDE best[]) {
  if (COUNTS()) {
#ifdef FINDS_MIN
    best[0].fetch_min(WIDE(X));
#endif
#ifdef FINDS_MAX
    best[1].fetch_max(WIDE(X));
#endif
  }
}
