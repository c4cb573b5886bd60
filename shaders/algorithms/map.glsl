#include "algorithms/chain.glsl"

kernel void map(CELLS out X_TYPE y) {
  y = X;
}
