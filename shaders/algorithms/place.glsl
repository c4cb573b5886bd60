// Where the least element is, or with FINDS_MAX the greatest: the first among ties, and NaN only if all are.
// Defined by the caller: what keys.glsl takes, and for elements of 64 bits PLACE, a struct of a rank and an index.
#include "algorithms/chain.glsl"
#include "algorithms/keys.glsl"

WORD rank_of(X_TYPE x) {
#ifdef TO_BITS
  WORD order = order_of(TO_BITS(x));
  bool is_nan = order == NAN_ORDER;
#else
  WORD order = order_of(KEY(x));
  bool is_nan = false;
#endif
#ifdef FINDS_MAX
  return is_nan ? ~WORD(0) : ~order;
#else
  return order;
#endif
}

#ifdef PLACE
PLACE earlier(PLACE a, PLACE b) { return b.rank < a.rank || b.rank == a.rank && b.index < a.index ? b : a; }

kernel void place(CELLS atomic PLACE best) {
  best.merge(earlier, PLACE(rank_of(X), space.index));
}
#else
kernel void place(CELLS atomic uint64_t best) {
  best.fetch_min(packUint2x32(uvec2(space.index, rank_of(X))));
}
#endif
