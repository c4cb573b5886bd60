// The chain has the indices. Defined by the caller: ELEMENT.
#include "algorithms/chain.glsl"

kernel void take(CELLS in ELEMENT vec[], out ELEMENT taken) {
  taken = vec[X];
}
