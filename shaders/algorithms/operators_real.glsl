// `//`, `%` and `^` on one type of float. It undefines what its includer defines: REAL_, its unsigned BITS_, the
// number of FRACTION_ bits, the exponent's BIAS_, BITS_OF_ and REAL_OF_.

#define TWO_TO_(n) REAL_OF_(BITS_((n) + BIAS_) << FRACTION_)
#define INFINITE_ TWO_TO_(BIAS_ + 1)
#define NOT_A_NUMBER_ REAL_OF_(~BITS_(0) >> 1)

REAL_ floor_divide(REAL_ a, REAL_ b) { return floor(a / b); }

REAL_ with_sign_of(REAL_ magnitude, REAL_ other) {
  return REAL_OF_(BITS_OF_(magnitude) | BITS_OF_(other) & ~(~BITS_(0) >> 1));
}

// For a finite x, |x| = whole * 2^(field - BIAS_ - FRACTION_).
uint64_t take_apart(REAL_ x, out int field) {
  BITS_ magnitude = BITS_OF_(x) & ~BITS_(0) >> 1;
  field = max(int(magnitude >> FRACTION_), 1);
  return magnitude - (BITS_(field - 1) << FRACTION_);
}

// Exact, by long division, where GLSL's `mod` loses a digit for each that the quotient has.
REAL_ modulo(REAL_ a, REAL_ b) {
  const int STEP = 63 - FRACTION_;
  if (!(abs(a) < INFINITE_ && abs(b) > 0.0)) return NOT_A_NUMBER_;
  REAL_ rest = a;
  if (abs(a) >= abs(b)) {
    int high, low;
    uint64_t whole = take_apart(a, high), divisor = take_apart(b, low);
    for (int turn = 0; turn <= 2 * BIAS_ / STEP; turn++) {
      int bits = min(high - low, STEP);
      whole = (whole << bits) % divisor;
      high -= bits;
      if (high == low) break;
    }
    rest = with_sign_of(REAL_(BITS_(whole)) * TWO_TO_(-FRACTION_) * TWO_TO_(low - BIAS_), a);
  }
  return rest != 0.0 && rest < 0.0 != b < 0.0 ? rest + b : rest;
}

// Multiplying out keeps exact what can be, such as 10^5.
REAL_ whole_power(REAL_ a, int n) {
  REAL_ a2 = a * a, a4 = a2 * a2, a8 = a4 * a4, one = 1.0;
  return ((n & 1) != 0 ? a : one) * ((n & 2) != 0 ? a2 : one) * ((n & 4) != 0 ? a4 : one) * ((n & 8) != 0 ? a8 : one) *
         ((n & 16) != 0 ? a8 * a8 : one);
}

// For a finite a above 0. GLSL has no `pow` on doubles, and that on floats loses its digits near 1.
REAL_ finite_power(REAL_ a, REAL_ b) {
  int field;
  REAL_ whole = REAL_(BITS_(take_apart(a, field)));
  int top = int(BITS_OF_(whole * 1.4142135623730951) >> FRACTION_) - BIAS_;
  REAL_ near_one = whole * TWO_TO_(-top), exponent = REAL_(top + field - BIAS_ - FRACTION_);
  REAL_ z = (near_one - 1.0) / (near_one + 1.0), part = b * (2.8853900817779268 * z * atanh_ratio(z * z));
  // The exponent has 11 bits, so its product with the rest of b's is exact.
  REAL_ upper = REAL_OF_(BITS_OF_(b) & ~BITS_(0xfff)), large = upper * exponent;
  REAL_ nearest = round(clamp(b * exponent + part, -2.0 * (BIAS_ - 2), 2.0 * (BIAS_ - 2)));
  REAL_ rest = clamp(large - nearest + part + (b - upper) * exponent, -1.0, 1.0);
  int twos = int(nearest);
  return small_exp(rest * 0.6931471805599453) * TWO_TO_(twos >> 1) * TWO_TO_(twos - (twos >> 1));
}

// As C's `pow`.
REAL_ power(REAL_ a, REAL_ b) {
  REAL_ size = abs(a), result;
  bool is_whole = b == floor(b);
  if (is_whole && b >= -1.0 && b < 32.0) result = b < 0.0 ? 1.0 / size : whole_power(size, int(b));
  else if (b == 0.5) result = sqrt(size);
  else if (a == 1.0 || size == 1.0 && is_whole) result = 1.0;
  else if (a != a || b != b) result = NOT_A_NUMBER_;
  else if (size == 0.0 || size == INFINITE_ || abs(b) > TWO_TO_(FRACTION_ + 12)) result = size > 1.0 == b > 0.0 ? INFINITE_ : REAL_(0);
  else result = finite_power(size, b);
  if (a < 0.0 && !is_whole && size < INFINITE_) return NOT_A_NUMBER_;
  return is_whole && b * 0.5 != floor(b * 0.5) ? with_sign_of(result, a) : result;
}

#undef REAL_
#undef BITS_
#undef FRACTION_
#undef BIAS_
#undef BITS_OF_
#undef REAL_OF_
