// Those of Lua's operators that GLSL lacks, for src/runtime/arithmetic.c.

#define FLOORS(SIGNED, UNSIGNED)                                                                          \
  SIGNED floor_divide(SIGNED a, SIGNED b) {                                                               \
    SIGNED quotient = a / b;                                                                              \
    return quotient - SIGNED(quotient * b != a && (a ^ b) < 0);                                           \
  }                                                                                                       \
  SIGNED modulo(SIGNED a, SIGNED b) {                                                                     \
    SIGNED rest = a % b;                                                                                  \
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;                                                 \
  }                                                                                                       \
  UNSIGNED floor_divide(UNSIGNED a, UNSIGNED b) { return a / b; }                                         \
  UNSIGNED modulo(UNSIGNED a, UNSIGNED b) { return a % b; }                                               \
  UNSIGNED shift(UNSIGNED a, int64_t left) { return left < 0 ? a >> -left : a << left; }

FLOORS(int, uint)
FLOORS(int64_t, uint64_t)

// These would otherwise be ambiguous.
uint shift(uint8_t a, int64_t left) { return shift(uint(a), left); }
uint shift(uint16_t a, int64_t left) { return shift(uint(a), left); }

// The series for atanh(z) / z in z^2, and for e^x, each to the precision of its type.
float atanh_ratio(float s) { return 1.0 + s * (1.0 / 3 + s * (1.0 / 5 + s * (1.0 / 7 + s * (1.0 / 9)))); }
double atanh_ratio(double s) {
  double late = 1.0 / 11 + s * (1.0 / 13 + s * (1.0 / 15 + s * (1.0 / 17 + s * (1.0 / 19))));
  return 1.0 + s * (1.0 / 3 + s * (1.0 / 5 + s * (1.0 / 7 + s * (1.0 / 9 + s * late))));
}

float small_exp(float x) {
  return 1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040)))))));
}
double small_exp(double x) {
  double last = 1.0 / 3628800 + x * (1.0 / 39916800 + x * (1.0 / 479001600 + x * (1.0 / 6227020800)));
  double late = 1.0 / 720 + x * (1.0 / 5040 + x * (1.0 / 40320 + x * (1.0 / 362880 + x * last)));
  return 1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x * late)))));
}

#define REAL_ float
#define BITS_ uint
#define FRACTION_ 23
#define BIAS_ 127
#define BITS_OF_ floatBitsToUint
#define REAL_OF_ uintBitsToFloat
#include "algorithms/operators_real.glsl"

#define REAL_ double
#define BITS_ uint64_t
#define FRACTION_ 52
#define BIAS_ 1023
#define BITS_OF_ doubleBitsToUint64
#define REAL_OF_ uint64BitsToDouble
#include "algorithms/operators_real.glsl"
