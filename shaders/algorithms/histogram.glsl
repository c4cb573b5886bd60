// `starts` holds the order of each bin's least element: see src/runtime/histogram.h. They alone decide. Arithmetic
// only guesses where among them to search, to within 2^(STEPS - 1) - 1 bins.
// Defined by the caller: what keys.glsl takes, STEPS, and REAL, the type of the guess, unless there is none.
#include "algorithms/keys.glsl"

kernel void histogram(in KEY bits, in WORD starts[], uniform WORD least, uniform WORD greatest,
#ifdef REAL
                      uniform REAL origin, uniform REAL scale, uniform REAL offset,
#endif
                      atomic uint bins[]) {
  int last = starts.length() - 1, bin = 0;
  WORD order = order_of(bits);
  if (order - least > greatest - least) return;
#ifdef REAL
#ifdef INFINITY
  precise REAL distance = FROM_BITS(bits) - origin;
#else
  REAL distance = REAL(order - least);
#endif
  bin = max(min(int(distance * scale + offset), last) - ((1 << STEPS - 1) - 1), 0);
#endif
  [[unroll]] for (int step = STEPS - 1; step >= 0; step--) {
    int next = bin + min(1 << step, last - bin);
    bin = starts[next] <= order ? next : bin;
  }
  bins[bin].inc();
}
