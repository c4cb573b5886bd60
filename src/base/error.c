#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

const char *const ERROR_KIND_NAMES[] = {"compile", "argument", "borrow", "bounds",      "arithmetic",
                                        "barrier", "overflow", "race",   "assert",      "memory",
                                        "limit",   "device",   "file",   "interrupted", NULL};

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
  va_list values;
  va_start(values, format);
  error->kind = kind;
  error->place[0] = '\0';
  vsnprintf(error->message, sizeof error->message, format, values);
  va_end(values);
}
