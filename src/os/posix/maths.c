#include "os/maths.h"

#include <math.h>
#include <stdlib.h>

double read_double(const char *text, char **rest) {
  return strtod(text, rest);
}

double multiply_add(double a, double b, double c) {
  return fma(a, b, c);
}
