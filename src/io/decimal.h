// Between decimal digits and floats, correctly rounded. No decimal mark passes through here, so the locale
// has no say.
#pragma once

#include "model/type.h"

// `digits` times 10 to the `exponent`.
typedef struct {
  uint64_t digits;
  int64_t exponent;
  // Further digits, for which `digits` had no room, among other characters. They are a fraction of its last.
  const char *rest, *rest_end;
} Decimal;

static inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// The nearest value of a type of float, which may be infinite.
double decimal_value(const Decimal *decimal, const Type *type);

// The fewest digits that read back as a finite `value` above zero, directly or by way of a double.
Decimal decimal_shortest(double value, const Type *type);

// Returns the end of what it wrote: 20 digits at most, and no zero byte.
char *put_digits(char *text, uint64_t value);
