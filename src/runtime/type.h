// Element types, laid out as C would. Equal types are one object, so they compare by address.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_FLOAT, NUMBER_BOOL } NumberKind;

typedef struct Type Type;

typedef struct {
  const char *name;
  const Type *type;
  uint32_t offset;
} Field;

struct Type {
  enum { SHAPE_SCALAR, SHAPE_LIST, SHAPE_STRUCT } shape; // a list is a vector, a matrix or an array
  NumberKind number;                                     // of a scalar
  const char *name;
  uint32_t size, alignment;
  uint32_t count;      // of elements or fields
  const Type *element; // of a list
  bool is_vector;
  bool can_be_atomic;
  Field fields[];
};

// The compiler's limits match these.
enum { TYPE_MAX_ATOMIC_SIZE = 256, TYPE_MAX_SIZE = 65536 };

// Whether it is a 32- or 64-bit integer.
static inline bool type_is_wide_integer(const Type *type) {
  return type->shape == SHAPE_SCALAR && type->size >= 4 &&
         (type->number == NUMBER_SIGNED || type->number == NUMBER_UNSIGNED);
}

// A value of any scalar type. Integers are sign- or zero-extended.
typedef union {
  int64_t integer;
  double real;
} Number;

Number number_load(const Type *scalar, const void *bytes);
// An integer wraps to the type's width.
void number_store(const Type *scalar, Number value, void *bytes);
