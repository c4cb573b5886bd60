// The sums of the elements' distances from a centre, and of their squares.
// Defined by the caller: REAL, its vector of two PAIR, and CENTRE, the type in which a distance is taken.
#include "algorithms/chain.glsl"

kernel void spread(REDUCED uniform CENTRE centre, atomic PAIR sums) {
  REAL distance = REAL(CENTRE(X) - centre);
  if (COUNTS()) sums.fetch_add(PAIR(distance, distance * distance));
}
