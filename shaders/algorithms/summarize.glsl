// The sum and the extremes of each run of elements, with neither float arithmetic nor atomics: so on any device,
// and with subnormals kept. Each cell takes EACH items, and the caller repeats that until a run has one left.
// Defined by the caller: what keys.glsl takes, the struct Summary, EACH and GUARD_BITS.
//
// A sum is the 128-bit integer (high, low) times 2^(exponent - GUARD_BITS), for its greatest term's exponent. A
// term has 53 bits and the guard bits, which leaves room for 2^31 of them.
#include "algorithms/number.glsl"

const uint HAS_NAN = 1u, HAS_INFINITY = 2u, HAS_MINUS_INFINITY = 4u;
const int BELOW = -5000; // the exponent of a sum of zero
const Summary NOTHING = Summary(~0ul, 0ul, ~0ul, 0l, 0ul, BELOW, 0u, 0u);

Summary summary_of(WORD bits) {
  Number number = number_of(bits);
  uint64_t order = order_of(bits);
  Summary one = Summary(order, order, number.mantissa > 0l ? order : ~0ul, number.mantissa >> 64 - GUARD_BITS,
                        uint64_t(number.mantissa) << GUARD_BITS, number.exponent, 1u, 0u);
  if (number.exponent == BEYOND) {
    one = NOTHING;
    one.count = uint(!is_nan(bits));
    one.specials = is_nan(bits) ? HAS_NAN : number.mantissa > 0l ? HAS_INFINITY : HAS_MINUS_INFINITY;
  }
  return one;
}

Summary summary_of(Summary summary) { return summary; }

// Each of these is (low, high).
u64vec2 negated(u64vec2 x) { return u64vec2(0ul - x.x, ~x.y + uint64_t(x.x == 0ul)); }

// Rounds towards zero.
u64vec2 sum_at(Summary summary, int exponent) {
  int bits = clamp(exponent - summary.exponent, 0, 127);
  u64vec2 sum = u64vec2(summary.low, summary.high), size = summary.high < 0l ? negated(sum) : sum;
  size = bits >= 64 ? u64vec2(size.y, 0ul) : size;
  size = u64vec2(size.x >> (bits & 63) | size.y << 1 << 63 - (bits & 63), size.y >> (bits & 63));
  return summary.high < 0l ? negated(size) : size;
}

int exponent_of(Summary summary) { return (uint64_t(summary.high) | summary.low) == 0ul ? BELOW : summary.exponent; }

Summary joined(Summary a, Summary b) {
  int exponent = max(exponent_of(a), exponent_of(b));
  u64vec2 first = sum_at(a, exponent), sum = first + sum_at(b, exponent);
  return Summary(min(a.least, b.least), max(a.greatest, b.greatest), min(a.least_positive, b.least_positive),
                 int64_t(sum.y + uint64_t(sum.x < first.x)), sum.x, exponent, a.count + b.count, a.specials | b.specials);
}

// `cells` share each run of `run` items, side by side.
#define SUMMARIZE(name, Item)                                                                       \
  kernel void name(in Item items[], uniform uint run, uniform uint cells, out Summary summary) {    \
    uint start = uint(space.index) / cells * run, end = min(start + run, uint(items.length()));     \
    summary = NOTHING;                                                                              \
    [[dont_unroll]] for (uint i = 0u; i < EACH; i++) {                                              \
      uint at = start + uint(space.index) % cells + i * cells;                                      \
      if (at < end) summary = joined(summary, summary_of(items[at]));                               \
    }                                                                                               \
  }

SUMMARIZE(from_elements, KEY)
SUMMARIZE(from_summaries, Summary)
