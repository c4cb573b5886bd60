// `starts` holds the order of each bin's least element: see src/runtime/histogram.h. They alone decide. Arithmetic
// only guesses where among them to search, to within 2^(STEPS - 1) - 1 bins, and spares the search where it leaves no
// doubt.
// Defined by the caller: what keys.glsl takes, TOTAL, STEPS, BITS_OF (an element), and REAL, the type of the guess,
// unless there is none.
#include "algorithms/chain.glsl"
#include "algorithms/keys.glsl"

int search(in WORD starts[], WORD order, int bin) {
  [[unroll]] for (int step = STEPS - 1; step >= 0; step--) {
    int next = bin + min(1 << step, starts.length() - 1 - bin);
    bin = starts[next] <= order ? next : bin;
  }
  return bin;
}

kernel void histogram(CELLS in WORD starts[], uniform WORD least, uniform WORD greatest,
#ifdef REAL
                      uniform REAL origin, uniform REAL scale, uniform REAL offset, uniform REAL doubt,
#endif
                      atomic TOTAL bins[]) {
  WORD bits = BITS_OF(X), order = order_of(bits);
  if (!IS_KEPT || order - least > greatest - least) return;
#ifdef REAL
#ifdef INFINITY
  precise REAL distance = FROM_BITS(bits) - origin;
#else
  REAL distance = REAL(order - least);
#endif
  REAL guess = distance * scale + offset;
  int bin = min(int(guess), starts.length() - 1);
  if (abs(guess - REAL(bin) - 0.5) >= 0.5 - doubt) bin = search(starts, order, max(bin - ((1 << STEPS - 1) - 1), 0));
#else
  int bin = search(starts, order, 0);
#endif
#ifdef Y
  bins[bin].fetch_add(TOTAL(Y));
#else
  bins[bin].inc();
#endif
}
