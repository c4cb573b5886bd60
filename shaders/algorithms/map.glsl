#include "algorithms/chain.glsl"

kernel void expression(CELLS out X_TYPE y) {
  y = X;
}
