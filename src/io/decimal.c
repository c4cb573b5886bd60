#include "io/decimal.h"

#include "base/numbers.h"
#include "os/extensions.h"
#include "os/maths.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// No digit beyond this many can decide the rounding of a double, except by not being zero.
enum { DECIDING_DIGITS = 770 };

// All that a double holds exactly, and all that 63 bits do.
static const double TENS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                              1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { MOST_FIVES = 27 };

char *put_digits(char *text, uint64_t value) {
  char backwards[20];
  int count = 0;
  do
    backwards[count++] = (char)('0' + value % 10);
  while (value /= 10);
  while (count > 0)
    *text++ = backwards[--count];
  return text;
}

static double by_c_library(const Decimal *decimal, const Type *type) {
  char text[DECIDING_DIGITS + 32], *end = put_digits(text, decimal->digits);
  int64_t exponent = decimal->exponent;
  for (const char *at = decimal->rest; at != decimal->rest_end; at++) {
    if (is_digit(*at) && end < text + DECIDING_DIGITS) {
      *end++ = *at;
      exponent--;
    } else if (is_digit(*at) && *at != '0') {
      end[-1] = '1';
    }
  }
  *end++ = 'e';
  *end++ = exponent < 0 ? '-' : '+';
  *put_digits(end, (uint64_t)llabs(exponent)) = '\0';
  return type == TYPE_FLOAT ? strtof(text, NULL) : read_double(text, NULL);
}

static uint64_t power_of_five(uint64_t exponent) {
  uint64_t low = exponent / 2, high = exponent - low;
  return ((uint64_t)(int64_t)TENS[low] >> low) * ((uint64_t)(int64_t)TENS[high] >> high);
}

// The quotient keeps over 60 bits, and its last says whether there was a remainder, so it rounds only once.
static double divided_by_tens(uint64_t digits, uint64_t count) {
  uint64_t divisor = power_of_five(count);
  int digits_shift = (int)leading_zeros(digits), divisor_shift = (int)leading_zeros(divisor);
  Uint128 dividend = (Uint128)(digits << digits_shift) << 62;
  divisor <<= divisor_shift;
  uint64_t quotient = (uint64_t)(dividend / divisor);
  quotient |= (Uint128)quotient * divisor != dividend;
  return ldexp((double)(int64_t)quotient, divisor_shift - digits_shift - 62 - (int)count);
}

// strtod would take most of the time that a file does, so everyday numbers go without it.
static double nearest_double(const Decimal *decimal) {
  uint64_t digits = decimal->digits, count = (uint64_t)llabs(decimal->exponent);
  if (digits == 0)
    return 0;
  if (decimal->rest || count > MOST_FIVES)
    return by_c_library(decimal, TYPE_DOUBLE);
  if (digits >> DBL_MANT_DIG == 0 && count < COUNT_OF(TENS))
    return decimal->exponent < 0 ? (double)digits / TENS[count] : (double)digits * TENS[count];
  return decimal->exponent < 0 ? divided_by_tens(digits, count)
                               : ldexp((double)((Uint128)digits * power_of_five(count)), (int)count);
}

double decimal_value(const Decimal *decimal, const Type *type) {
  double wide = nearest_double(decimal), narrow = number_rounded(type, wide);
  uint64_t bits;
  memcpy(&bits, &wide, sizeof bits);
  // Rounding twice goes wrong only where the first lands midway between two floats.
  bool may_be_midway = narrow != wide && bits % (1U << (DBL_MANT_DIG - FLT_MANT_DIG - 1)) == 0;
  return type == TYPE_FLOAT && may_be_midway ? by_c_library(decimal, type) : narrow;
}

// The first 19 digits.
static Decimal digits_of(double value) {
  char text[48];
  snprintf(text, sizeof text, "%.18e", value);
  const char *e = strrchr(text, 'e');
  Decimal decimal = {.exponent = strtol(e + 1, NULL, 10) - 18};
  for (const char *at = text; at < e; at++)
    if (is_digit(*at))
      decimal.digits = 10 * decimal.digits + (uint64_t)(*at - '0');
  return decimal;
}

static bool reads_back(const Decimal *decimal, double value, const Type *type) {
  return number_rounded(type, nearest_double(decimal)) == value &&
         (type != TYPE_FLOAT || decimal_value(decimal, type) == value);
}

// Tries both neighbours that have `dropped` fewer digits, the nearer first.
static bool shorten(Decimal full, int64_t dropped, double value, const Type *type, Decimal *shorter) {
  uint64_t unit = (uint64_t)TENS[dropped], below = full.digits / unit;
  bool is_above_nearer = 2 * (full.digits % unit) + below % 2 > unit;
  for (int attempt = 0; attempt < 2; attempt++) {
    Decimal neighbour = {.digits = below + (is_above_nearer != attempt), .exponent = full.exponent + dropped};
    if (reads_back(&neighbour, value, type)) {
      *shorter = neighbour;
      return true;
    }
  }
  return false;
}

Decimal decimal_shortest(double value, const Type *type) {
  Decimal full = digits_of(value), best = full;
  int64_t dropped = 19 - (type == TYPE_DOUBLE ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG);
  for (; dropped < 19 && shorten(full, dropped, value, type, &best);
       dropped = best.exponent - full.exponent + 1)
    for (; best.digits % 10 == 0; best.digits /= 10)
      best.exponent++;
  return best;
}
