// Division and the square root of floats, correctly rounded from a GPU's estimates.

// Below this, a residual could lose bits.
const float SMALLEST_REFINED = 7.8886090522e-31; // 2^-100
const uint SIGN_BIT = 0x80000000u, INFINITE = 0x7f800000u;

// x is mantissa * 2^(exponent - 150), with the mantissa's bit 23 set.
struct Split {
  uint mantissa;
  int exponent;
};

Split split(uint magnitude) {
  int shift = magnitude < 0x800000u ? 23 - findMSB(magnitude) : 0;
  return Split(magnitude << shift & 0x7fffffu | 0x800000u, max(int(magnitude >> 23), 1) - shift);
}

bool is_ordinary(uint magnitude) {
  return magnitude - 1u < INFINITE - 1u;
}

// For any operands. The estimate is within a few units, so its remainder fits 32 bits.
float divide_by_bits(float a, float b) {
  uint top = floatBitsToUint(a) & ~SIGN_BIT, bottom = floatBitsToUint(b) & ~SIGN_BIT;
  uint sign_bit = (floatBitsToUint(a) ^ floatBitsToUint(b)) & SIGN_BIT;
  bool is_nan = top > INFINITE || bottom > INFINITE || top == bottom;
  uint bits = is_nan ? 0x7fc00000u : top < bottom ? 0u : INFINITE;
  if (is_ordinary(top) && is_ordinary(bottom)) {
    Split x = split(top), y = split(bottom);
    int shift = x.mantissa < y.mantissa ? 1 : 0, exponent = x.exponent - shift - y.exponent + 127;
    uint dividend = x.mantissa << shift, divisor = y.mantissa;
    uint whole = uint(float(dividend) / float(divisor) * 16777216.0);
    whole += uint(int(floor(float(int((dividend << 24) - whole * divisor)) / float(divisor))));
    int rest = int((dividend << 24) - whole * divisor);
    whole += rest < 0 ? ~0u : rest >= int(divisor) ? 1u : 0u;
    int dropped = min(1 + max(1 - exponent, 0), 27);
    uint kept = whole >> dropped, half_unit = 1u << dropped - 1;
    bool is_above_half = (dividend << 24) != whole * divisor || (whole & half_unit - 1u) != 0u;
    kept += (whole & half_unit) != 0u && (is_above_half || (kept & 1u) != 0u) ? 1u : 0u;
    bits = min((uint(clamp(exponent, 1, 255) - 1) << 23) + kept, INFINITE);
  }
  return uintBitsToFloat(bits | sign_bit);
}

// This and square_root need an fma that rounds once.
float divide(float a, float b) {
  float reciprocal = 1.0 / b;
  reciprocal = fma(fma(-b, reciprocal, 1.0), reciprocal, reciprocal);
  float result = a * reciprocal;
  result = fma(fma(-b, result, a), reciprocal, result);
  // Overflow, zeros and infinities all leave NaN or zero here.
  float least = min(abs(a), abs(reciprocal)), magnitude = abs(result);
  [[dont_flatten]] if (!(least >= SMALLEST_REFINED && magnitude >= SMALLEST_REFINED)) result = divide_by_bits(a, b);
  return result;
}

float root_by_bits(float x) {
  uint bits = floatBitsToUint(x);
  if (is_ordinary(bits)) {
    Split own = split(bits);
    int shift = 24 - (own.exponent & 1);
    uint square = own.mantissa << shift, root = uint(sqrt(float(own.mantissa) * float(1u << shift)));
    root += uint(int(round(float(int(square - root * root)) / float(2u * root))));
    int rest = int(square - root * root);
    root += rest > int(root) ? 1u : rest <= -int(root) ? ~0u : 0u;
    bits = (uint((own.exponent - 150 - shift >> 1) + 149) << 23) + root;
  } else if (bits > SIGN_BIT) {
    bits = 0x7fc00000u;
  }
  return uintBitsToFloat(bits);
}

float square_root(float x) {
  float inverse = inversesqrt(x), root = x * inverse;
  root = fma(fma(-root, root, x), 0.5 * inverse, root);
  uint smallest = floatBitsToUint(SMALLEST_REFINED);
  [[dont_flatten]] if (floatBitsToUint(x) - smallest >= INFINITE - smallest) root = root_by_bits(x);
  return root;
}

// Whether it is under half the last place of the greatest float.
bool cannot_overflow(float term) {
  return floatBitsToUint(term) << 1 < 127u + 103u << 24;
}

// What `old + term` rounds away, exactly; or -0, which adds nothing.
float lost_in_sum(float old, float term) {
  float sum = old + term, kept = sum - old, lost = (old - (sum - kept)) + (term - kept);
  bool is_finite = floatBitsToUint(old) << 1 < 255u << 24;
  return uintBitsToFloat(is_finite && lost != 0.0 ? floatBitsToUint(lost) : 1u << 31);
}
