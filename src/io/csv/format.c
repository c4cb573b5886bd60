#include "io/csv/format.h"

#include "base/text.h"
#include "io/decimal.h"

#include <math.h>
#include <stdlib.h>

// Outside these places of the first digit, a number gets an exponent.
enum { LOWEST_PLAIN_PLACE = -4, HIGHEST_PLAIN_PLACE = 15 };

static char *put_decimal(char *text, Decimal decimal) {
  char digits[20];
  int count = (int)(put_digits(digits, decimal.digits) - digits),
      exponent = (int)decimal.exponent + count - 1;
  bool is_plain = exponent >= LOWEST_PLAIN_PLACE && exponent <= HIGHEST_PLAIN_PLACE;
  int first = is_plain ? exponent : 0, last = first - count + 1;
  for (int place = first > 0 ? first : 0; place >= last || place >= -1; place--) {
    *text++ = (char)(place <= first && place >= last ? digits[first - place] : '0');
    if (place == 0)
      *text++ = '.';
  }
  return is_plain ? text : put_digits(put_text(text, exponent < 0 ? "e-" : "e+"), (uint64_t)abs(exponent));
}

char *csv_put_number(char *text, const Type *scalar, Number number) {
  if (scalar->number == NUMBER_SIGNED && number.integer < 0)
    return put_digits(put_text(text, "-"), -(uint64_t)number.integer);
  if (scalar->number != NUMBER_FLOAT)
    return put_digits(text, scalar == TYPE_BOOL ? number.integer != 0 : (uint64_t)number.integer);
  text = put_text(text, signbit(number.real) ? "-" : "");
  if (!isfinite(number.real) || number.real == 0)
    return put_text(text, isnan(number.real) ? "NaN" : isinf(number.real) ? "inf" : "0.0");
  return put_decimal(text, decimal_shortest(fabs(number.real), scalar));
}
