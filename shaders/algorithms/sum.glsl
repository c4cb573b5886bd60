// Defined by the caller: TOTAL.
#include "algorithms/chain.glsl"

kernel void sum(REDUCED atomic TOTAL total) {
  if (COUNTS()) total.fetch_add(TOTAL(X));
}
