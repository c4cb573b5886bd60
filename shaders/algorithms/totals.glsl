// What is known of one group: its count and, if there are values, their sum and extremes. All zeros is no element.
// Defined by the caller: what keys.glsl takes, and Totals. With values: VALUE, RANK (its bits, widened to 32 or more),
// VALUE_SIGN, the types SUM, RESULT_SUM and MEAN; for floats VALUE_INFINITY, VALUE_TO_BITS and VALUE_FROM_BITS; and
// HAS_HIGH for integers of 64 bits, whose sum may wrap where their mean must not.
#include "algorithms/key_of.glsl"

#ifndef VALUE
#define AND_VALUE
#define OWN_TOTALS 1u
#define ADD_TOTALS(place, totals) place.fetch_add(totals)
#define COUNT_OF(totals) totals
#define RESULTS out KEY distinct[], out uint sizes[]
#define STORE_RESULTS(place, order, totals) distinct[place] = key_of(order), sizes[place] = totals
#else

// Ranks order as the values do, with -0 below +0. The least is kept inverted, and NaN counts as 0 for both extremes.
#ifdef VALUE_INFINITY
const RANK ALL_BITS = VALUE_SIGN | VALUE_SIGN - 1u;

RANK rank_of(VALUE value) {
  RANK bits = VALUE_TO_BITS(value);
  return bits >= VALUE_SIGN ? bits ^ ALL_BITS : bits | VALUE_SIGN;
}

VALUE value_of(RANK rank) { return VALUE_FROM_BITS(rank ^ (rank >= VALUE_SIGN ? VALUE_SIGN : ALL_BITS)); }

bool is_number(VALUE value) { return (VALUE_TO_BITS(value) & ~VALUE_SIGN) <= VALUE_INFINITY; }
#else
RANK rank_of(VALUE value) { return RANK(value) + VALUE_SIGN; }

VALUE value_of(RANK rank) { return VALUE(rank - VALUE_SIGN); }

bool is_number(VALUE value) { return true; }
#endif

#ifdef SUMS_FLOATS_AS_DOUBLES
// A device's own conversions may flush a subnormal float.
const double LEAST_FLOAT = 1.401298464324817e-45lf, LEAST_NORMAL = 8388608.0lf * LEAST_FLOAT;

double term_of(float value) {
  uint bits = floatBitsToUint(value), magnitude = bits & ~VALUE_SIGN;
  return magnitude < 1u << 23 ? double(magnitude) * (bits == magnitude ? LEAST_FLOAT : -LEAST_FLOAT) : double(value);
}

float rounded(double total) {
  uint tiny = uint(round(abs(total) * (1.0lf / LEAST_FLOAT))) | (total < 0.0 ? VALUE_SIGN : 0u);
  return uintBitsToFloat(abs(total) < LEAST_NORMAL ? tiny : floatBitsToUint(float(total)));
}
#else
#define term_of SUM
#define rounded RESULT_SUM
#endif

Totals totals_of(VALUE value) {
  Totals one;
  one.count = 1u;
  one.sum = term_of(value);
  one.inverted_least = is_number(value) ? ~rank_of(value) : RANK(0);
  one.greatest = is_number(value) ? rank_of(value) : RANK(0);
#ifdef HAS_HIGH
  one.high = value >> 32;
#endif
  return one;
}

Totals joined(Totals a, Totals b) {
  a.count += b.count;
  a.sum += b.sum;
  a.inverted_least = max(a.inverted_least, b.inverted_least);
  a.greatest = max(a.greatest, b.greatest);
#ifdef HAS_HIGH
  a.high += b.high;
#endif
  return a;
}

MEAN mean_of(Totals totals) {
#if defined(VALUE_INFINITY)
  return rounded(totals.sum / SUM(totals.count));
#elif defined(HAS_HIGH)
  uint64_t low = uint64_t(totals.sum - (totals.high << 32));
  SUM high = totals.high + SUM(low >> 32);
  MEAN sum = high == totals.sum >> 32 ? MEAN(totals.sum) : MEAN(high) * 4294967296.0 + MEAN(uint(low));
  return sum / MEAN(totals.count);
#else
  return MEAN(totals.sum) / MEAN(totals.count);
#endif
}

#ifdef HAS_HIGH
#define ADD_HIGH(place, totals) place.high.fetch_add(totals.high)
#else
#define ADD_HIGH(place, totals)
#endif
#define AND_VALUE , in VALUE value
#define OWN_TOTALS totals_of(value)
#define ADD_TOTALS(place, totals)                          \
  place.count.fetch_add(totals.count);                     \
  place.sum.fetch_add(totals.sum);                         \
  place.inverted_least.fetch_max(totals.inverted_least);   \
  place.greatest.fetch_max(totals.greatest);               \
  ADD_HIGH(place, totals)
#define COUNT_OF(totals) totals.count
#define RESULTS \
  out KEY distinct[], out uint sizes[], out RESULT_SUM sums[], out MEAN means[], out VALUE least[], out VALUE greatest[]
#define STORE_RESULTS(place, order, totals)       \
  Totals stored = totals;                         \
  distinct[place] = key_of(order);                \
  sizes[place] = stored.count;                    \
  sums[place] = rounded(stored.sum);              \
  means[place] = mean_of(stored);                 \
  least[place] = value_of(~stored.inverted_least); \
  greatest[place] = value_of(stored.greatest)
#endif
