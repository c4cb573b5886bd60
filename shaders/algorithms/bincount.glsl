// Defined by the caller: TOTAL.
#include "algorithms/chain.glsl"

kernel void bincount(CELLS atomic TOTAL bins[]) {
#ifdef Y
  if (IS_KEPT) bins[X].fetch_add(TOTAL(Y));
#else
  if (IS_KEPT) bins[X].inc();
#endif
}
