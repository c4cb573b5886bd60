// The sums of the elements' distances from a centre, and of their squares.
// Defined by the caller: REAL, and its vector of two PAIR. For integers that a REAL cannot hold, also WHOLE, the type of
// the centre, and UNIT, by which distances are divided so that their squares stay finite.
#include "algorithms/chain.glsl"

#ifdef WHOLE
#define CENTRE WHOLE
REAL distance_from(WHOLE centre, WHOLE x) {
  return (x < centre ? -REAL(uint64_t(centre - x)) : REAL(uint64_t(x - centre))) / REAL(UNIT);
}
#else
#define CENTRE REAL
REAL distance_from(REAL centre, REAL x) {
  return x - centre;
}
#endif

kernel void spread(REDUCED uniform CENTRE centre, atomic PAIR sums) {
  REAL away = distance_from(centre, CENTRE(X));
  if (COUNTS()) sums.fetch_add(PAIR(away, away * away));
}
