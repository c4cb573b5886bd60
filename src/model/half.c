#include "model/half.h"

#include <math.h>

enum { SIGN = 0x8000, INFINITE = 0x7c00, QUIET_NAN = 0x7e00, FRACTION_BITS = 10, LEAST_EXPONENT = -14 };

uint16_t half_bits(double value) {
  uint16_t sign = signbit(value) ? SIGN : 0;
  double magnitude = fabs(value);
  if (!(magnitude < 0x1p16))
    return sign | (isnan(value) ? QUIET_NAN : INFINITE);
  int exponent = magnitude < 0x1p-14 ? LEAST_EXPONENT : ilogb(magnitude);
  // The leading bit adds the last 1 to the exponent's field, and so does a carry.
  int units = (int)nearbyint(ldexp(magnitude, FRACTION_BITS - exponent));
  return sign | (uint16_t)(((exponent - LEAST_EXPONENT) << FRACTION_BITS) + units);
}

double half_value(uint16_t bits) {
  int unsigned_bits = bits & ~SIGN, field = unsigned_bits >> FRACTION_BITS, scale = field ? field - 1 : 0;
  double magnitude = unsigned_bits > INFINITE ? NAN
                     : unsigned_bits == INFINITE
                         ? INFINITY
                         : (unsigned_bits - (scale << FRACTION_BITS)) * 0x1p-24 * (1 << scale);
  return bits & SIGN ? -magnitude : magnitude;
}
