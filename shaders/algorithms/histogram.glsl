// `edges` holds the least element of each bin, and then the greatest of the last: see src/runtime/histogram.h.
// They alone decide. Arithmetic only guesses where among them to search, to within 2^(STEPS - 1) - 1 bins.
// Defined by the caller: what keys.glsl takes, STEPS, and REAL, the type of the guess, unless there is none.
#include "algorithms/keys.glsl"

kernel void histogram(in KEY bits, in KEY edges[],
#ifdef REAL
                      uniform REAL scale, uniform REAL offset,
#endif
                      atomic uint bins[]) {
  int last = edges.length() - 2, bin = 0;
  WORD order = order_of(bits), first = edges[0];
  if (order < order_of(first) || order > order_of(edges[last + 1])) return;
#ifdef REAL
#ifdef INFINITY
  precise REAL distance = FROM_BITS(bits) - FROM_BITS(first);
#else
  REAL distance = REAL(order - order_of(first));
#endif
  bin = max(min(int(distance * scale + offset), last) - ((1 << STEPS - 1) - 1), 0);
#endif
  [[unroll]] for (int step = STEPS - 1; step >= 0; step--) {
    int next = bin + min(1 << step, last - bin);
    bin = order_of(edges[next]) <= order ? next : bin;
  }
  bins[bin].inc();
}
