// Exponentials, logarithms and what is made of them, on doubles.
#include "library/doubles.glsl"

// The first part has 40 bits, so its product with an exponent is exact.
const double LN2_HIGH = 0.6931471805601177, LN2_LOW = -1.7239444525614835e-13;
const double LN2 = 0.6931471805599453, LOG2_E = 1.4426950408889634;

double two_to(int n) {
  return uint64BitsToDouble(uint64_t(n + 1023) << 52);
}

// Past 1100, any result has overflowed or vanished. It keeps NaN.
double within_range(double x) {
  return abs(x) > 1100.0 ? with_sign_flipped(1100.0, sign_bit(x)) : x;
}

// e^(high + low) * 2^twos, where the sum is within log(2) / 2 of 0.
precise double scaled_exp(double high, double low, int twos) {
  double r = high + low;
  double sum = horner(r, 2.0871063566459838e-09, 2.511259393317407e-08, 2.755741770284334e-07, 2.7557233039832656e-06);
  sum = horner(r, sum, 2.4801587155248963e-05, 0.00019841269898513518, 0.0013888888888968006, 0.008333333333315995);
  sum = horner(r, sum, 0.041666666666666526, 0.16666666666666685, 0.5);
  Pair linear = exact_ordered_sum(1.0, high);
  return (linear.high + fma(r * r, sum, linear.low + low)) * two_to(twos >> 1) * two_to(twos - (twos >> 1));
}

// e^x * 2^twos.
precise double exp_of(Pair x, int twos) {
  double high = within_range(x.high);
  Whole k = nearest_whole(high, LOG2_E);
  return scaled_exp(fma(k.real, -LN2_HIGH, high), fma(k.real, -LN2_LOW, x.low), k.integer + twos);
}

precise double exp(double x) {
  return exp_of(Pair(x, 0.0), 0);
}

precise double exp2(double x) {
  x = within_range(x);
  Whole k = nearest_whole(x, 1.0);
  return scaled_exp((x - k.real) * LN2, (x - k.real) * 2.3190468138462996e-17, k.integer);
}

// A positive, finite number is 2^twos * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
struct Octave {
  double twos, f;
};

precise Octave octave_of(double x) {
  uint64_t bits = doubleBitsToUint64(x);
  bool is_subnormal = bits >> 52 == 0ul;
  // Some devices flush a subnormal in arithmetic, so its bits are taken as a whole number.
  double whole = uint64BitsToDouble(bits | 1075ul << 52) - 4503599627370496.0;
  uvec2 words = unpackUint2x32(is_subnormal ? doubleBitsToUint64(whole) : bits);
  int twos = int(words.y - 0x3fe6a09eu) >> 20;
  words.y -= uint(twos) << 20;
  return Octave(double(twos - (is_subnormal ? 1074 : 0)), uint64BitsToDouble(packUint2x32(words)) - 1.0);
}

// Gives `result` if x is positive and finite.
double as_logarithm(double x, double result) {
  uint64_t bits = doubleBitsToUint64(x);
  return bits - 1ul < 0x7feffffffffffffful ? result : bits << 1 == 0ul ? -INFINITE : x == INFINITE ? x : NOT_A_NUMBER;
}

// log(1 + f) - f. With s = f / (2 + f), the logarithm is 2 atanh(s), and 2s = f - sf.
precise double log_beyond_linear(double f) {
  double s = f / (2.0 + f), z = s * s;
  double sum = horner(z, 0.14797471593402337, 0.15313886090294743, 0.181835713839169, 0.2222219842096405);
  return s * fma(z, horner(z, sum, 0.2857142874409988, 0.39999999999405383, 0.6666666666666736), -f);
}

// log(x) + small.
precise double log_plus(double x, double small) {
  Octave o = octave_of(x);
  return as_logarithm(x, fma(o.twos, LN2_HIGH, o.f + (log_beyond_linear(o.f) + fma(o.twos, LN2_LOW, small))));
}

precise double log(double x) {
  return log_plus(x, 0.0);
}

// For the base in which 2 and e have these logarithms. The first's high part is as short as LN2_HIGH.
precise double log_in_base(double x, Pair of_two, Pair of_e) {
  Octave o = octave_of(x);
  Pair rest = long_product(exact_ordered_sum(o.f, log_beyond_linear(o.f)), of_e);
  return as_logarithm(x, fma(o.twos, of_two.high, rest.high + fma(o.twos, of_two.low, rest.low)));
}

precise double log2(double x) {
  return log_in_base(x, Pair(1.0, 0.0), Pair(LOG2_E, 2.0355273740931033e-17));
}

precise double log10(double x) {
  return log_in_base(x, Pair(0.3010299956640665, -8.532344317057107e-14), Pair(0.4342944819032518, 1.098319650216765e-17));
}

// To 64 bits, since pow multiplies the error by up to 745. It is 2s + s^3 (2/3 + ...), with s as above.
precise Pair long_log(double x) {
  Octave o = octave_of(x);
  Pair divisor = exact_ordered_sum(2.0, o.f);
  double inverse = 1.0 / divisor.high, estimate = o.f * inverse;
  Pair back = long_product(estimate, divisor.high);
  Pair s = Pair(estimate, fma(-estimate, divisor.low, (o.f - back.high) - back.low) * inverse), z = long_product(s, s);
  double sum = horner(z.high, 0.11998571964593452, 0.11673558209672513, 0.1333638627497979, 0.15384554861591845);
  sum = horner(z.high, sum, 0.18181818903899385, 0.2222222221721801, 0.2857142857144668, 0.39999999999999974);
  Pair factor = exact_ordered_sum(0.6666666666666666, z.high * sum);
  factor.low += fma(z.low, sum, 3.700743415417188e-17);
  Pair cubic = long_product(long_product(s, z), factor), rest = exact_ordered_sum(2.0 * s.high, cubic.high);
  Pair whole = exact_ordered_sum(o.twos * LN2_HIGH, rest.high);
  return exact_ordered_sum(whole.high, whole.low + fma(o.twos, LN2_LOW, rest.low + fma(2.0, s.low, cubic.low)));
}

// As C's.
precise double pow(double x, double y) {
  if (y == 2.0) return x * x;
  double size = with_sign_flipped(x, sign_bit(x));
  Pair logarithm = long_log(size), exponent = long_product(as_logarithm(size, logarithm.high), y);
  exponent.low = abs(exponent.high) < 1100.0 ? fma(logarithm.low, y, exponent.low) : 0.0;
  bool is_whole = y == floor(y), is_odd = is_whole && 0.5 * y != floor(0.5 * y);
  double result = y == 0.0 || x == 1.0 || size == 1.0 && is_whole ? 1.0 : exp_of(exponent, 0);
  return x < 0.0 && size < INFINITE && !is_whole ? NOT_A_NUMBER : with_sign_flipped(result, is_odd ? sign_bit(x) : 0ul);
}

precise double sinh(double x) {
  double size = abs(x), result;
  if (size < 1.0) {
    double z = x * x;
    double sum = horner(z, 7.765897596002476e-13, 1.605700052085293e-10, 2.5052126856094766e-08, 2.755731913037927e-06);
    result = fma(size * z, horner(z, sum, 0.00019841269841531202, 0.00833333333333297, 0.16666666666666669), size);
  } else {
    double rising = exp_of(Pair(size, 0.0), -1);
    result = rising - 0.25 / rising;
  }
  return with_sign_flipped(result, sign_bit(x));
}

precise double cosh(double x) {
  double rising = exp_of(Pair(abs(x), 0.0), -1);
  return rising + 0.25 / rising;
}

precise double tanh(double x) {
  double size = abs(x), result;
  if (size < 0.625) {
    double z = x * x;
    double sum = horner(z, 6.054708118202181e-06, -3.021640306771011e-05, 9.158892298911681e-05, -0.00023703010721104955);
    sum = horner(z, sum, 0.0005894588424801548, -0.001455727738849334, 0.003592114305245243, -0.008863234347091992);
    sum = horner(z, sum, 0.021869488471209442, -0.05396825396616629, 0.13333333333329983, -0.33333333333333315);
    result = fma(size * z, sum, size);
  } else {
    result = 1.0 - 2.0 / (exp(2.0 * size) + 1.0);
  }
  return with_sign_flipped(result, sign_bit(x));
}

// log(1 + a + b), for an a + b of 0 or more.
precise double log_of_one_plus(double a, double b) {
  Pair x = exact_sum(a, b), sum = exact_sum(1.0, x.high);
  return log_plus(sum.high, (sum.low + x.low) / sum.high);
}

// From here on, x + sqrt(x^2 + 1) and x + sqrt(x^2 - 1) are 2x.
const double FAR = 268435456.0;

precise double asinh(double x) {
  double size = abs(x), z = x * x;
  return with_sign_flipped(size > FAR ? log_plus(size, LN2) : log_of_one_plus(size, z / (1.0 + sqrt(1.0 + z))), sign_bit(x));
}

precise double acosh(double x) {
  double t = x - 1.0;
  return x < 1.0 ? NOT_A_NUMBER : x > FAR ? log_plus(x, LN2) : log_of_one_plus(t, sqrt(fma(t, t, 2.0 * t)));
}

precise double atanh(double x) {
  double size = abs(x), twice = 2.0 * size, result = 0.5 * log_of_one_plus(twice, twice * size / (1.0 - size));
  return with_sign_flipped(size < 1.0 ? result : size == 1.0 ? INFINITE : NOT_A_NUMBER, sign_bit(x));
}

precise double erf(double x) {
  double size = abs(x) > 6.0 ? 6.0 : abs(x), z = size * size, result;
  if (size < 1.0) {
    double sum = horner(z, -7.783072047256754e-10, 1.3712628814674872e-08, -1.6206608356867929e-07, 1.6447154868122808e-06);
    sum = horner(z, sum, -1.4924712509522804e-05, 0.0001205529346521502, -0.000854832591965114, 0.005223977605729029);
    sum = horner(z, sum, -0.026866170643026575, 0.11283791670943219, -0.3761263890318347, 0.12837916709551256);
    result = fma(size, sum, size);
  } else {
    double t = (size - 2.0) / (size + 2.0);
    double sum = horner(t, -1.2664986523432538e-05, -2.663395010132878e-05, 2.7617292440952378e-05);
    sum = horner(t, sum, 0.0001742901567308708, 4.3537215798945784e-05);
    sum = horner(t, sum, -0.0009819763855624243, -0.0008471426235191786, 0.006997461779024867, 0.0037328923985878288);
    sum = horner(t, sum, -0.07897858101633048, 0.24165819424247262, -0.42718584741395704, 0.25539567631050575);
    result = fma(-exp(-z), sum, 1.0);
  }
  return with_sign_flipped(result, sign_bit(x));
}

FOR_VECTORS(dvec, exp, dvec)
FOR_VECTORS(dvec, exp2, dvec)
FOR_VECTORS(dvec, log, dvec)
FOR_VECTORS(dvec, log2, dvec)
FOR_VECTORS(dvec, log10, dvec)
FOR_TWO_VECTORS(dvec, pow, dvec)
FOR_VECTORS(dvec, sinh, dvec)
FOR_VECTORS(dvec, cosh, dvec)
FOR_VECTORS(dvec, tanh, dvec)
FOR_VECTORS(dvec, asinh, dvec)
FOR_VECTORS(dvec, acosh, dvec)
FOR_VECTORS(dvec, atanh, dvec)
FOR_VECTORS(dvec, erf, dvec)
