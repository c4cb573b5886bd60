// What the parts of the CSV reader share. An error's message has no path: it starts with the line.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { CSV_MOST_ROW_BYTES = 1 << 24, CSV_MOST_COLUMNS = 100000, CSV_MOST_LINES = INT32_MAX };

typedef enum { CHOICE_OPEN, CHOICE_NO, CHOICE_YES } Choice;

// The reader works out whatever is zero, or negative.
typedef struct {
  char separator; // a space stands for any run of spaces and tabs
  char decimal;
  Choice header, comments;
  int64_t skip, rows;
  const char *const *missing; // NULL-terminated
} CsvOptions;

// A failure is false, and a step that was made true.
typedef enum { STEP_FAILED, STEP_MADE, STEP_END } CsvStep;

#define FAIL_AT(error, kind, line, format, ...)                                                              \
  FAIL(error, kind, "line %u: " format, (unsigned)(line), __VA_ARGS__)
