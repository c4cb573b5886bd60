// What the functions on doubles share. Nothing here needs `fma` to round only once, and whatever a driver must not
// rearrange is `precise`.
#include "library/vectors.glsl"

#define INFINITE uint64BitsToDouble(0x7ff0000000000000ul)
#define NOT_A_NUMBER uint64BitsToDouble(0x7ff8000000000000ul)

// Steps of Horner's rule, highest power first.
double horner(double x, double sum, double a) {
  return fma(sum, x, a);
}

double horner(double x, double sum, double a, double b) {
  return fma(fma(sum, x, a), x, b);
}

double horner(double x, double sum, double a, double b, double c) {
  return fma(horner(x, sum, a, b), x, c);
}

double horner(double x, double sum, double a, double b, double c, double d) {
  return fma(horner(x, sum, a, b, c), x, d);
}

uint64_t sign_bit(double x) {
  return doubleBitsToUint64(x) & 1ul << 63;
}

double with_sign_flipped(double x, uint64_t sign_bit) {
  return uint64BitsToDouble(doubleBitsToUint64(x) ^ sign_bit);
}

// A number to more digits than a double has.
struct Pair {
  double high, low;
};

precise Pair exact_sum(double a, double b) {
  double sum = a + b, from_b = sum - a;
  return Pair(sum, (a - (sum - from_b)) + (b - from_b));
}

// For an `a` that is 0, or the larger in size.
precise Pair exact_ordered_sum(double a, double b) {
  double sum = a + b;
  return Pair(sum, b - (sum - a));
}

// The first 26 bits, so that a product of two is exact.
double upper_part(double x) {
  return uint64BitsToDouble(doubleBitsToUint64(x) & ~0ul << 27);
}

// To 76 bits.
precise Pair long_product(double a, double b) {
  double product = a * b, a_upper = upper_part(a), b_upper = upper_part(b);
  return Pair(product, fma(a - a_upper, b, fma(a_upper, b - b_upper, fma(a_upper, b_upper, -product))));
}

precise Pair long_product(Pair a, Pair b) {
  Pair product = long_product(a.high, b.high);
  return Pair(product.high, fma(a.high, b.low, fma(a.low, b.high, product.low)));
}

struct Whole {
  double real;
  int integer;
};

// The nearest to a * b, which must fit an int. In a sum with 1.5 * 2^52, that is the last bits.
precise Whole nearest_whole(double a, double b) {
  double shifted = fma(a, b, 6755399441055744.0);
  return Whole(shifted - 6755399441055744.0, int(doubleBitsToUint64(shifted)));
}
