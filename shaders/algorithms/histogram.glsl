// `starts` holds the order of each bin's least element: see src/runtime/histogram.h. They alone decide. Arithmetic
// only guesses where among them to search, to within 2^(STEPS - 1) - 1 bins, and spares the search where it leaves no
// doubt.
// Defined by the caller: what keys.glsl takes, TOTAL, STEPS, BITS_OF (an element), and REAL, the type of the guess,
// unless there is none.
#include "algorithms/chain.glsl"
#include "algorithms/keys.glsl"

// -1 outside the range.
int search(in WORD starts[], WORD least, WORD greatest, WORD order, int guess) {
  if (order - least > greatest - least) return -1;
  int last = starts.length() - 1, bin = max(min(guess, last) - ((1 << STEPS) - 1) / 2, 0);
  [[unroll]] for (int step = STEPS - 1; step >= 0; step--) {
    int next = bin + min(1 << step, last - bin);
    bin = starts[next] <= order ? next : bin;
  }
  return bin;
}

kernel void histogram(CELLS in WORD starts[], uniform WORD least, uniform WORD greatest,
#ifdef REAL
                      uniform REAL origin, uniform REAL scale, uniform REAL offset, uniform float doubt,
#endif
                      atomic TOTAL bins[]) {
  WORD bits = BITS_OF(X);
#ifdef REAL
#ifdef INFINITY
  REAL distance = FROM_BITS(bits) - origin;
#else
  REAL distance = order_of(bits) < least ? 1.0 / 0.0 : REAL(order_of(bits) - least);
#endif
  // Adding this leaves the nearest whole number in a float's last bits. A GPU converts four times slower than it adds.
  const float ROUNDER = 12582912.0;
  REAL guess = distance * scale + offset;
  float middle = float(guess) - 0.5, rounded = middle + ROUNDER;
  int bin = floatBitsToInt(rounded) - floatBitsToInt(ROUNDER);
  bool is_sure = abs(middle - (rounded - ROUNDER)) < 0.5 - doubt && uint(bin) < uint(starts.length());
  if (!is_sure) bin = search(starts, least, greatest, order_of(bits), int(guess));
#else
  int bin = search(starts, least, greatest, order_of(bits), 0);
#endif
  if (!IS_KEPT || bin < 0 || bin >= bins.length()) return;
#ifdef Y
  bins[bin].fetch_add(TOTAL(Y));
#else
  bins[bin].inc();
#endif
}
