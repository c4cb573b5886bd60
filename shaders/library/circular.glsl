// The trigonometric functions on doubles.
#include "library/doubles.glsl"
#include "library/long_product.glsl"

const Pair RIGHT_ANGLE = Pair(1.5707963267948966, 6.123233995736766e-17);

// A whole number of right angles, of which only the last two bits count, and a rest of at most half of one either way.
struct Angle {
  int quarters;
  Pair rest;
};

// Below 2^20. The first three parts of pi / 2 have 33 bits each, so their products are exact.
precise Angle reduce_near(double x) {
  Whole k = nearest_whole(x, 0.6366197723675814);
  Pair first = exact_sum(fma(k.real, -1.5707963267341256, x), k.real * -6.077100506303966e-11);
  Pair second = exact_sum(first.high, k.real * -2.0222662487111665e-21);
  return Angle(k.integer, Pair(second.high, fma(k.real, -8.4784276603689e-32, first.low + second.low)));
}

// Four words of 2 / pi, of which word 0 is the whole part. A table would be slow to compile on Mesa 22.
u64vec4 four_words(int group) {
  return group == 0 ? u64vec4(0x0000000000000000ul, 0xa2f9836e4e441529ul, 0xfc2757d1f534ddc0ul, 0xdb6295993c439041ul)
       : group == 1 ? u64vec4(0xfe5163abdebbc561ul, 0xb7246e3a424dd2e0ul, 0x06492eea09d1921cul, 0xfe1deb1cb129a73eul)
       : group == 2 ? u64vec4(0xe88235f52ebb4484ul, 0xe99c7026b45f7e41ul, 0x3991d639835339f4ul, 0x9c845f8bbdf9283bul)
       : group == 3 ? u64vec4(0x1ff897ffde05980ful, 0xef2f118b5a0a6d1ful, 0x6d367ecf27cb09b7ul, 0x4f463f669e5fea2dul)
                    : u64vec4(0x7527bac7ebe5f17bul, 0x3d0739f78a5292eaul, 0x6bfb5fb11f8d5d08ul, 0x56033046fc7b6babul);
}

// 192 bits of those words, highest first.
u64vec3 bits_from(int first) {
  u64vec4 words = four_words(first >> 8), later = four_words((first >> 8) + 1);
  bool skips_two = (first & 128) != 0;
  words = skips_two ? u64vec4(words.zw, later.xy) : words;
  words = (first & 64) != 0 ? u64vec4(words.yzw, skips_two ? later.z : later.x) : words;
  return words.xyz << (first & 63) | words.yzw >> 1 >> (~first & 63);
}

// Payne and Hanek's method: earlier bits of 2 / pi would add whole turns, and later ones too little. No double is within
// 2^-62 of a multiple of pi / 2, so 126 bits of the fraction are enough.
precise Angle reduce_far(double x) {
  uint64_t bits = doubleBitsToUint64(x), mantissa = bits & ~0ul >> 12 | 1ul << 52;
  u64vec3 factor = bits_from(int(bits >> 52) - 1075 + 62);
  uint64_t middle = mantissa * factor.y, lower = middle + high_product(mantissa, factor.z);
  uint64_t upper = mantissa * factor.x + high_product(mantissa, factor.y) + uint64_t(lower < middle);
  uvec4 digits = uvec4(unpackUint2x32(lower << 2), unpackUint2x32(upper << 2 | lower >> 62));
  const double DIGIT = 1.0 / 4294967296.0;
  Pair first = exact_sum(double(int(digits.w)) * DIGIT, double(digits.z) * (DIGIT * DIGIT));
  Pair second = exact_sum(first.high, fma(double(digits.x), DIGIT, double(digits.y)) * (DIGIT * DIGIT * DIGIT));
  return Angle(int(upper + (1ul << 61) >> 62), long_product(Pair(second.high, first.low + second.low), RIGHT_ANGLE));
}

// Of |x|. The rest is NaN unless x is finite.
precise Angle reduce(double x) {
  double size = abs(x);
  [[dont_flatten]] if (size >= 1048576.0 && size < INFINITE) return reduce_far(size);
  return reduce_near(size);
}

// These two are for the rest of an angle.
precise double small_sin(Pair r) {
  double z = r.high * r.high, sum = horner(z, 1.5896201015007677e-10, -2.505074662800555e-08, 2.7557313608031443e-06);
  sum = horner(z, sum, -0.000198412698295229, 0.008333333333321974, -0.1666666666666663);
  return r.high + fma(z, fma(r.high, sum, -0.5 * r.low), r.low);
}

precise double small_cos(Pair r) {
  double z = r.high * r.high, sum = horner(z, -1.13590895051783e-11, 2.0875711572673512e-09, -2.755731425783967e-07);
  sum = horner(z, sum, 2.4801587289117557e-05, -0.001388888888887346, 0.041666666666666595);
  return 1.0 + fma(z, -0.5, fma(z * z, sum, -r.high * r.low));
}

precise double sine_of(int quarters, Pair rest) {
  double odd = small_sin(rest), even = small_cos(rest);
  return with_sign_flipped((quarters & 1) == 0 ? odd : even, uint64_t(quarters >> 1) << 63);
}

precise double sin(double x) {
  Angle angle = reduce(x);
  return with_sign_flipped(sine_of(angle.quarters, angle.rest), sign_bit(x));
}

precise double cos(double x) {
  Angle angle = reduce(x);
  return sine_of(angle.quarters + 1, angle.rest);
}

precise double tan(double x) {
  Angle angle = reduce(x);
  double odd = small_sin(angle.rest), even = small_cos(angle.rest);
  bool is_turned = (angle.quarters & 1) != 0;
  return with_sign_flipped((is_turned ? -even : odd) / (is_turned ? odd : even), sign_bit(x));
}

// quarters * pi / 2 + rest.
precise double angle_from(double quarters, Pair rest) {
  return fma(quarters, RIGHT_ANGLE.high, rest.high) + fma(quarters, RIGHT_ANGLE.low, rest.low);
}

// asin(|x|) up to 1/2, and from there on acos(|x|).
precise Pair lesser_arc(double x) {
  bool is_near = abs(x) <= 0.5;
  double z = is_near ? x * x : fma(abs(x), -0.5, 0.5), first = is_near ? abs(x) : 2.0 * sqrt(z);
  double sum = horner(z, 0.03185833708891584, -0.016145358394133603, 0.019478022070293, 0.006546235643823274);
  sum = horner(z, sum, 0.01216504090053214, 0.013885856581683516, 0.01735964424884176, 0.0223717618113127);
  sum = horner(z, sum, 0.03038195899692208, 0.04464285683105815, 0.07500000000335101, 0.16666666666665406);
  return Pair(abs(x) > 1.0 ? NOT_A_NUMBER : first, first * z * sum);
}

Pair negated_if(bool holds, Pair x) {
  return Pair(holds ? -x.high : x.high, holds ? -x.low : x.low);
}

precise double asin(double x) {
  bool is_far = abs(x) > 0.5;
  return with_sign_flipped(angle_from(is_far ? 1.0 : 0.0, negated_if(is_far, lesser_arc(x))), sign_bit(x));
}

precise double acos(double x) {
  return angle_from(x > 0.5 ? 0.0 : x < -0.5 ? 2.0 : 1.0, negated_if(x < -0.5 || x > 0.0 && x <= 0.5, lesser_arc(x)));
}

// As C's atan2.
precise double atan(double y, double x) {
  bool is_steep = abs(y) > abs(x), is_left = sign_bit(x) != 0ul;
  double lesser = is_steep ? abs(x) : abs(y), greater = is_steep ? abs(y) : abs(x);
  double t = lesser != greater ? lesser / greater : lesser == 0.0 ? 0.0 : 1.0, z = t * t;
  double sum = horner(z, 1.3106194468563715e-05, -0.0001509669088532969, 0.00082577409857579, -0.0028690958167492484);
  sum = horner(z, sum, 0.007165514589975707, -0.013856385748353765, 0.02193745271999353, -0.029864802868332926);
  sum = horner(z, sum, 0.036616927426597876, -0.042179326019381215, 0.047218377827638054, -0.05253372740204917);
  sum = horner(z, sum, 0.05880494215121533, -0.06666398235336478, 0.07692279100140803, -0.09090906936789253);
  sum = horner(z, sum, 0.11111111003070195, -0.14285714282430603, 0.19999999999948692, -0.3333333333333305);
  double result = angle_from(is_steep ? 1.0 : is_left ? 2.0 : 0.0, negated_if(is_steep != is_left, Pair(t, t * z * sum)));
  return with_sign_flipped(result, sign_bit(y));
}

precise double atan(double x) {
  return atan(x, 1.0lf);
}

double radians(double x) {
  return x * (PI / 180);
}

double degrees(double x) {
  return x * (180 / PI);
}

FOR_VECTORS(dvec, sin, dvec)
FOR_VECTORS(dvec, cos, dvec)
FOR_VECTORS(dvec, tan, dvec)
FOR_VECTORS(dvec, asin, dvec)
FOR_VECTORS(dvec, acos, dvec)
FOR_VECTORS(dvec, atan, dvec)
FOR_TWO_VECTORS(dvec, atan, dvec)
FOR_VECTORS(dvec, radians, dvec)
FOR_VECTORS(dvec, degrees, dvec)
