// What a parameter's qualifier and brackets make of it.
#pragma once

#include <stdbool.h>

typedef enum { ROLE_UNIFORM, ROLE_IN, ROLE_OUT, ROLE_INOUT, ROLE_ATOMIC, ROLE_APPEND, ROLE_COUNT } Role;

// `T x`, `T xs[]` and `T m[K]`.
typedef enum { FORM_ONE, FORM_ARRAY, FORM_MAP, FORM_COUNT } Form;

typedef enum {
  MODE_NONE, // the role has no such form
  MODE_UNIFORM,
  MODE_CELL_IN,
  MODE_CELL_OUT,
  MODE_ARRAY_IN,
  MODE_ARRAY_OUT,
  MODE_ATOMIC,
  MODE_ATOMIC_ARRAY,
  MODE_MAP_IN,
  MODE_MAP_ATOMIC,
  MODE_APPEND,
} Mode;

typedef struct {
  const char *name;
  Mode modes[FORM_COUNT];
} RoleInfo;

extern const RoleInfo ROLE_INFO[ROLE_COUNT];

static inline bool mode_is_per_cell(Mode mode) {
  return mode == MODE_CELL_IN || mode == MODE_CELL_OUT;
}

static inline bool mode_is_array(Mode mode) {
  return mode == MODE_ARRAY_IN || mode == MODE_ARRAY_OUT || mode == MODE_ATOMIC_ARRAY;
}

// Whether the parameter names memory, where the others hold a value.
static inline bool mode_is_by_name(Mode mode) {
  return mode != MODE_NONE && mode != MODE_UNIFORM && !mode_is_per_cell(mode);
}

static inline bool mode_only_reads(Mode mode) {
  return mode == MODE_UNIFORM || mode == MODE_CELL_IN || mode == MODE_ARRAY_IN || mode == MODE_MAP_IN;
}

static inline bool mode_is_atomic(Mode mode) {
  return mode == MODE_ATOMIC || mode == MODE_ATOMIC_ARRAY || mode == MODE_MAP_ATOMIC;
}

// Whether many cells update the parameter together, so that their updates could combine.
static inline bool mode_is_contended(Mode mode) {
  return mode_is_atomic(mode) || mode == MODE_APPEND;
}
