// log10 and erf on floats. Here and in the files for doubles, each polynomial is a weighted least-squares fit at Chebyshev
// points, refitted as each coefficient was rounded.
#include "library/vectors.glsl"

// Keeps a product from fusing with a sum. `precise` would too, but it takes fast_math from the whole kernel.
float rounded(float x) {
  return uintBitsToFloat(floatBitsToUint(x));
}

// Steps of Horner's rule, highest power first.
float unfused(float x, float sum, float c) {
  return rounded(sum * x) + c;
}

float unfused(float x, float sum, vec4 c) {
  return unfused(x, unfused(x, unfused(x, unfused(x, sum, c.x), c.y), c.z), c.w);
}

// A natural logarithm is twos * log(2) + rest.
struct Logarithm {
  int twos;
  float rest;
};

// Of the positive, normal float with these bits.
Logarithm split_logarithm(uint bits) {
  int twos = int(bits - floatBitsToUint(0.707106781f)) >> 23;
  float f = uintBitsToFloat(bits - (uint(twos) << 23)) - 1.0f;
  float sum = unfused(f, 0.0881969184f, vec4(-0.143594831, 0.149091437, -0.165618062, 0.199621022));
  sum = unfused(f, unfused(f, unfused(f, sum, -0.250021994f), 0.333339602f), -0.499999851f);
  return Logarithm(twos, unfused(f, f * sum, f));
}

float log10(float x) {
  uint bits = floatBitsToUint(x);
  bool is_subnormal = bits < 0x800000u;
  Logarithm parts = split_logarithm(is_subnormal ? floatBitsToUint(float(bits)) : bits);
  float twos = float(parts.twos - (is_subnormal ? 149 : 0));
  float result = twos * 0.301025390625f + (twos * 4.60503907e-06f + parts.rest * 0.434294482f);
  uint special = bits << 1 == 0u ? 0xff800000u : bits == 0x7f800000u ? bits : 0x7fc00000u;
  return bits - 1u < 0x7f7fffffu ? result : uintBitsToFloat(special);
}

float erf(float x) {
  float z = x * x, t = min(abs(x), 4.0f) - 1.0f;
  float late = 0.112836182f + z * (-0.0268551242f + z * (0.0051907259f + z * (-0.000803065428f + z * 7.91990169e-05f)));
  float near = x + x * (0.128379166f + z * (-0.376126289f + z * late));
  float steep = -1.21649969f + t * (-0.0592387244f + t * (0.0130748469f - t * 0.00167849835f));
  float far = 1.0f - exp2(-2.66841674f + t * (-3.80721521f + t * steep));
  return z > 1.0f ? (x < 0.0f ? -far : far) : near;
}

FOR_VECTORS(vec, log10, vec)
FOR_VECTORS(vec, erf, vec)
