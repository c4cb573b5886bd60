// How everything below the binding reports failure: a false or NULL result and a filled Error.
#pragma once

#include "os/extensions.h"

#include <stdbool.h>

typedef enum {
  ERROR_COMPILE,
  ERROR_ARGUMENT,
  ERROR_BORROW,
  ERROR_BOUNDS,
  ERROR_ARITHMETIC,
  ERROR_BARRIER,
  ERROR_OVERFLOW,
  ERROR_RACE,
  ERROR_ASSERT,
  ERROR_MEMORY,
  ERROR_LIMIT,
  ERROR_DEVICE,
  ERROR_FILE,
  ERROR_INTERRUPTED, // Ctrl-C ended a wait; the binding hands it to Lua's own handling.
} ErrorKind;

// Indexed by ErrorKind, and NULL-terminated.
extern const char *const ERROR_KIND_NAMES[];

enum { ERROR_PLACE_SIZE = 96, ERROR_MESSAGE_SIZE = 1024 };

typedef struct {
  ErrorKind kind;
  char place[ERROR_PLACE_SIZE]; // "file.lua:12" when the cause is not the current call, or else empty
  char message[ERROR_MESSAGE_SIZE];
} Error;

PRINTF_LIKE(3, 4) void error_set(Error *error, ErrorKind kind, const char *format, ...);

// `return FAIL(error, kind, format, ...)` fills the error and gives false.
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_HOST_MEMORY(error) FAIL(error, ERROR_MEMORY, "out of host memory")
