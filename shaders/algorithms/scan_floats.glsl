// Rounding must not show in the order of a scan's sums: on data of one sign they never step back, and a zero leaves
// them where they are. Nor may a device flush them: sums that are small enough for that to show are done again, lifted.
// Defined by the caller: WORDS, a vector of four WORDs.

const bool IS_ROUNDED = true;

// As the end of a stretch, it holds nothing.
#define UNKNOWN FROM_BITS(INFINITY)

// The bits of the least normal number, and of 2^FRACTION_BITS times that. Numbers from there up are multiples of
// the least normal one, and so are their sums.
const WORD LEAST_NORMAL = WORD(1) << FRACTION_BITS, LEAST_SAFE = LEAST_NORMAL * (FRACTION_BITS + 1);
const WORD LIFT = LEAST_SAFE - LEAST_NORMAL;

WORDS magnitudes(QUAD x) { return TO_BITS(x) & ~SIGN; }

// Beside any larger sum, a whole stretch of subnormals is lost in the rounding.
bool is_small(SUM sum) { return magnitudes(QUAD(sum)).x < 3u * LEAST_SAFE; }

// Whether a sum with one of these could be flushed.
bool has_tiny(QUAD x) { return any(lessThan(magnitudes(x) - 1u, WORDS(LEAST_SAFE))); }

// x * 2^FRACTION_BITS, exactly. It is infinite if x is too large for that.
QUAD lifted(QUAD x) {
  WORDS magnitude = magnitudes(x), from_normal = min(magnitude + LIFT, WORDS(INFINITY));
  WORDS from_subnormal = TO_BITS(QUAD(magnitude) * FROM_BITS(LEAST_NORMAL));
  return FROM_BITS(TO_BITS(x) & SIGN | mix(from_normal, from_subnormal, lessThan(magnitude, WORDS(LEAST_NORMAL))));
}

QUAD lowered(QUAD x) {
  WORDS magnitude = magnitudes(x), missing = FRACTION_BITS + 1u - min(magnitude >> FRACTION_BITS, WORDS(FRACTION_BITS));
  WORDS subnormal = (magnitude & LEAST_NORMAL - 1u | LEAST_NORMAL) >> missing;
  return FROM_BITS(TO_BITS(x) & SIGN | mix(magnitude - LIFT, subnormal, lessThan(magnitude, WORDS(LEAST_SAFE))));
}

bvec4 overflows(QUAD x) { return greaterThanEqual(magnitudes(x), WORDS(INFINITY)); }
