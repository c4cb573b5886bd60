// The sum and the extremes of each run of elements, with neither float arithmetic nor atomics: so on any device,
// and with subnormals kept. Each cell takes EACH items, and the caller repeats that until a run has one left.
// Defined by the caller: what keys.glsl takes, the struct Summary, and EACH, which is under 2^10.
#include "algorithms/number.glsl"

const uint HAS_NAN = 1u, HAS_INFINITY = 2u, HAS_MINUS_INFINITY = 4u;
const Summary NOTHING = Summary(~0ul, 0ul, ~0ul, 0l, BELOW, 0u, 0u);

Summary summary_of(WORD bits) {
  Number number = number_of(bits);
  uint64_t order = order_of(bits);
  Summary one = Summary(order, order, number.mantissa > 0l ? order : ~0ul, number.mantissa, number.exponent, 1u, 0u);
  if (number.exponent == BEYOND) {
    one = NOTHING;
    one.count = uint(!is_nan(bits));
    one.specials = is_nan(bits) ? HAS_NAN : number.mantissa > 0l ? HAS_INFINITY : HAS_MINUS_INFINITY;
  }
  return one;
}

Summary summary_of(Summary summary) { return summary; }

Summary joined(Summary a, Summary b) {
  int exponent = max(a.mantissa == 0l ? BELOW : a.exponent, b.exponent);
  int64_t sum = shifted_down(a.mantissa, exponent - a.exponent) + shifted_down(b.mantissa, exponent - b.exponent);
  return Summary(min(a.least, b.least), max(a.greatest, b.greatest), min(a.least_positive, b.least_positive), sum,
                 exponent, a.count + b.count, a.specials | b.specials);
}

// `cells` share each run of `run` items, side by side.
#define SUMMARIZE(name, Item)                                                                       \
  kernel void name(in Item items[], uniform uint run, uniform uint cells, out Summary summary) {    \
    uint start = uint(space.index) / cells * run, end = min(start + run, uint(items.length()));     \
    Summary all = NOTHING;                                                                          \
    [[dont_unroll]] for (uint i = 0u; i < EACH; i++) {                                              \
      uint at = start + uint(space.index) % cells + i * cells;                                      \
      if (at < end) all = joined(all, summary_of(items[at]));                                       \
    }                                                                                               \
    Number sum = from_magnitude(all.mantissa < 0l, uint64_t(abs(all.mantissa)), all.exponent);      \
    all.mantissa = sum.mantissa;                                                                    \
    all.exponent = sum.exponent;                                                                    \
    summary = all;                                                                                  \
  }

SUMMARIZE(from_elements, KEY)
SUMMARIZE(from_summaries, Summary)
