// Element types, laid out as C would. Equal types are one object, so they compare by address.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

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

// The scalar of a vector, and any other type itself.
static inline const Type *type_component(const Type *type) {
  return type->is_vector ? type->element : type;
}

// A value of any scalar type. Integers are sign- or zero-extended.
typedef union {
  int64_t integer;
  double real;
} Number;

// Every Vulkan host is little-endian, so a narrow integer is the first bytes of a wide one.

static inline Number number_load(const Type *scalar, const void *bytes) {
  Number value = {0};
  if (scalar->number == NUMBER_FLOAT && scalar->size == sizeof(float)) {
    float narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    value.real = narrow;
    return value;
  }
  if (scalar->size == 4) // a constant size compiles to one load
    memcpy(&value, bytes, 4);
  else
    memcpy(&value, bytes, scalar->size);
  if (scalar->number == NUMBER_SIGNED) {
    uint64_t sign = (uint64_t)1 << (8 * scalar->size - 1);
    value.integer = (int64_t)(((uint64_t)value.integer ^ sign) - sign);
  }
  return value;
}

// An integer wraps to the type's width.
static inline void number_store(const Type *scalar, Number value, void *bytes) {
  if (scalar->size != 4) {
    memcpy(bytes, &value, scalar->size);
  } else if (scalar->number == NUMBER_FLOAT) {
    float narrow = (float)value.real;
    memcpy(bytes, &narrow, 4);
  } else {
    memcpy(bytes, &value, 4);
  }
}
