// Floats of type T, with bits W, as integers. A Scaled is amount x 2^position, in units of the least subnormal; or,
// with a position of -1, a set of these flags.

const uint SAW_NAN = 1u, SAW_PLUS_INFINITY = 2u, SAW_MINUS_INFINITY = 4u, SAW_PLUS_ZERO = 8u;
const uint FRACTION_BITS = W_size == 8u ? 52u : 23u, TOP_EXPONENT = W_size == 8u ? 2047u : 255u;
const W SIGN = W(1) << 8u * W_size - 1u, HIDDEN = W(1) << FRACTION_BITS, INFINITY = W(TOP_EXPONENT) << FRACTION_BITS;

Scaled unpack(W bits) {
  uint exponent = uint(bits >> FRACTION_BITS) & TOP_EXPONENT;
  W fraction = bits & HIDDEN - W(1);
  int64_t amount = int64_t(exponent == 0u ? fraction : fraction | HIDDEN);
  uint infinity = bits >= SIGN ? SAW_MINUS_INFINITY : SAW_PLUS_INFINITY;
  uint flags = exponent == TOP_EXPONENT ? (fraction != W(0) ? SAW_NAN : infinity) : bits == W(0) ? SAW_PLUS_ZERO : 0u;
  return Scaled(flags != 0u ? int64_t(flags) : bits >= SIGN ? -amount : amount, flags != 0u ? -1 : int(max(exponent, 1u)) - 1);
}

// A term as two: a signed 32-bit part for its own limb, and the rest for the next.
int64_t low_part(Scaled term) {
  return int(uint(term.amount) << (uint(term.position) & 31u));
}

int64_t high_part(Scaled term) {
  return (term.amount >> 32u - (uint(term.position) & 31u)) + (low_part(term) < 0 ? 1 : 0);
}

// The nearest float to a magnitude whose top bit, at `position`, is that of `leading`. Ties go to even.
W nearest(uint64_t leading, uint position, bool has_more) {
  uint kept = min(position, FRACTION_BITS) + 1u;
  uint64_t mantissa = leading >> 64u - kept, rest = leading << kept;
  bool rounds_up = rest >> 63 != 0ul && (rest << 1 != 0ul || has_more || (mantissa & 1ul) != 0ul);
  uint64_t bits = (uint64_t(position + 1u - kept) << FRACTION_BITS) + mantissa + (rounds_up ? 1ul : 0ul);
  return W(min(bits, uint64_t(INFINITY)));
}

// What a sum comes to if it has met an infinity or a NaN; or else 0.
W unless_finite(W old, uint flags) {
  const uint BOTH = SAW_PLUS_INFINITY | SAW_MINUS_INFINITY;
  if ((old & ~SIGN) > INFINITY) return old;
  if ((flags & SAW_NAN) != 0u || (flags & BOTH) == BOTH) return INFINITY | HIDDEN >> 1;
  return (flags & BOTH) == 0u ? W(0) : (flags & SAW_MINUS_INFINITY) != 0u ? INFINITY | SIGN : INFINITY;
}
