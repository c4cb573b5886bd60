// Any number as mantissa * 2^exponent, with a double's precision, in integer arithmetic.
#include "algorithms/keys.glsl"

struct Number {
  int64_t mantissa; // under 2^53 in magnitude
  int exponent;
};

// The exponent of the infinities and of NaN.
const int BEYOND = 5000;

Number from_magnitude(bool is_negative, uint64_t magnitude) {
  int excess = max(findMSB(uint(magnitude >> 32)) - 20, 0);
  int64_t mantissa = int64_t(magnitude >> excess);
  return Number(is_negative ? -mantissa : mantissa, excess);
}

bool is_nan(WORD bits) {
#if defined(INFINITY)
  return (bits & ~SIGN) > INFINITY;
#else
  return false;
#endif
}

Number number_of(WORD bits) {
#if defined(INFINITY)
  const int TOP = int(INFINITY >> FRACTION_BITS);
  int field = int((bits & ~SIGN) >> FRACTION_BITS);
  WORD leading = WORD(1) << FRACTION_BITS;
  int64_t mantissa = int64_t(bits & leading - 1u | (field > 0 ? leading : WORD(0))) << 52 - FRACTION_BITS;
  return Number(bits >= SIGN ? -mantissa : mantissa, field == TOP ? BEYOND : max(field, 1) - TOP / 2 - 52);
#elif defined(SIGN)
  return from_magnitude(bits >= SIGN, bits >= SIGN ? SIGN - (bits - SIGN) : bits);
#else
  return from_magnitude(false, bits);
#endif
}
