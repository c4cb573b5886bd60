// A number as its bits, which no device flushes to zero, and which need no float64.
// Defined by the includer, from common.describe_bits: KEY (unsigned, whatever the bits mean), WORD (32 bits or
// more, to hold one), SIGN (the top bit, unless the number is unsigned) and, for floats, INFINITY, FRACTION_BITS,
// TO_BITS and FROM_BITS.

#if defined(INFINITY)
const WORD NAN_ORDER = SIGN | SIGN - 1u;
#endif

// Orders as NumPy sorts: the two zeros are equal, and every NaN comes last.
WORD order_of(WORD bits) {
#if defined(INFINITY)
  WORD magnitude = bits & ~SIGN;
  return magnitude > INFINITY ? NAN_ORDER : bits > SIGN ? SIGN - magnitude : SIGN + magnitude;
#elif defined(SIGN)
  return bits ^ SIGN;
#else
  return bits;
#endif
}
