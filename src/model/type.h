// The one vocabulary of types, for Lua and for kernels, laid out in memory as C would. Equal types are one
// object, so they compare by address.
#pragma once

#include "base/table.h"
#include "model/half.h"

#include <stdbool.h>
#include <string.h>

typedef enum { SHAPE_SCALAR, SHAPE_VECTOR, SHAPE_MATRIX, SHAPE_ARRAY, SHAPE_STRUCT } TypeShape;
typedef enum { NUMBER_NONE, NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_FLOAT, NUMBER_BOOL } NumberKind;

typedef struct Type Type;

typedef struct {
  const char *name;
  const Type *type;
  uint32_t offset;
} Field;

struct Type {
  TypeShape shape;
  NumberKind number; // of a scalar, or of the scalars of a vector or a matrix
  const char *name;
  uint32_t size;
  uint32_t alignment, grain; // the sizes of its widest and its narrowest scalar
  uint32_t depth;            // how deeply types nest in it
  uint32_t count;            // of elements or fields; 0 for a scalar, and for an array of no fixed size
  const Type *element;       // of a vector or an array; a matrix's column
  const Field *fields;
};

typedef enum {
  SCALAR_BOOL,
  SCALAR_INT8,
  SCALAR_UINT8,
  SCALAR_INT16,
  SCALAR_UINT16,
  SCALAR_INT,
  SCALAR_UINT,
  SCALAR_INT64,
  SCALAR_UINT64,
  SCALAR_HALF,
  SCALAR_FLOAT,
  SCALAR_DOUBLE,
  SCALAR_COUNT
} Scalar;

// Each scalar, and then its vectors of 2, 3 and 4.
extern const Type VECTOR_TYPES[SCALAR_COUNT][4];

#define TYPE_VECTOR(scalar, count) (&VECTOR_TYPES[SCALAR_##scalar][(count)-1])
#define TYPE_BOOL TYPE_VECTOR(BOOL, 1)
#define TYPE_INT TYPE_VECTOR(INT, 1)
#define TYPE_UINT TYPE_VECTOR(UINT, 1)
#define TYPE_INT64 TYPE_VECTOR(INT64, 1)
#define TYPE_UINT64 TYPE_VECTOR(UINT64, 1)
#define TYPE_HALF TYPE_VECTOR(HALF, 1)
#define TYPE_FLOAT TYPE_VECTOR(FLOAT, 1)
#define TYPE_DOUBLE TYPE_VECTOR(DOUBLE, 1)

// A count of 1 gives the scalar.
static inline const Type *type_vector(const Type *scalar, uint32_t count) {
  return scalar + (count - 1);
}

// The scalar of a vector, and any other type itself.
static inline const Type *type_component(const Type *type) {
  return type->shape == SHAPE_VECTOR ? type->element : type;
}

static inline uint32_t type_components(const Type *type) {
  return type->shape == SHAPE_VECTOR ? type->count : 1;
}

// The scalar of a matrix too.
static inline const Type *type_scalar(const Type *type) {
  return type_component(type->shape == SHAPE_MATRIX ? type->element : type);
}

// Of an element or a field.
static inline const Type *type_part(const Type *type, uint32_t position) {
  return type->fields ? type->fields[position].type : type->element;
}

static inline uint32_t type_part_offset(const Type *type, uint32_t position) {
  return type->fields ? type->fields[position].offset : position * type->element->size;
}

// Whether it is an integer or a vector of them.
static inline bool type_has_integers(const Type *type) {
  return type->number == NUMBER_SIGNED || type->number == NUMBER_UNSIGNED;
}

// Whether it is a float16_t, or a vector or a matrix of them.
static inline bool type_has_halves(const Type *type) {
  return type->number == NUMBER_FLOAT && type->grain == 2;
}

static inline bool type_is_integer(const Type *type) {
  return type->shape == SHAPE_SCALAR && type_has_integers(type);
}

// Whether it is a 32- or 64-bit integer.
static inline bool type_is_wide_integer(const Type *type) {
  return type_is_integer(type) && type->size >= 4;
}

enum { TYPE_MAX_ATOMIC_SIZE = 256 };

static inline bool type_can_be_atomic(const Type *type) {
  return type->grain >= 4 && type->size <= TYPE_MAX_ATOMIC_SIZE;
}

// `number` is signed or unsigned, and `size` 1, 2, 4 or 8.
const Type *type_integer(NumberKind number, uint32_t size);

const Type *type_matrix(const Type *scalar, uint32_t columns, uint32_t rows);

// A scalar, a vector or a matrix like `type`, but of `scalar`.
const Type *type_with_scalar(const Type *type, const Type *scalar);

// The type inside any number of array dimensions, and how many of it they hold. `count` may be NULL.
const Type *type_innermost(const Type *type, uint32_t *count);

// How many scalars it holds; and how many of them come before one of its parts.
uint32_t type_scalar_count(const Type *type);
uint32_t type_scalars_before(const Type *type, uint32_t position);

// Drivers lay out shared memory as they like. This is the most that they take: a vec3 may fill a vec4.
uint64_t type_shared_size(const Type *type);

// A built-in type by its name or an alias, or NULL.
const Type *type_named(const char *name);

// Calls `visit` with each name and alias of the built-in types. The name lasts only for the call.
void type_each_name(void (*visit)(void *data, const char *name, const Type *type), void *data);

// Holds arrays and structs. All zeros is an empty one.
typedef struct TypeTable TypeTable;
struct TypeTable {
  const TypeTable *outer; // its types are found first; it must not grow while this one is in use
  Arena arena;
  Table types;
};

// These three give NULL if the host has no memory. The caller keeps sizes below 2^31.
const Type *type_array(TypeTable *table, const Type *element, uint32_t count);
// Copies the names, and works out the offsets.
const Type *type_struct(TypeTable *table, const char *name, const Field *fields, uint32_t count);
// The equal of another table's type.
const Type *type_import(TypeTable *table, const Type *type);

void type_table_free(TypeTable *table);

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
  if (scalar == TYPE_HALF) {
    value.real = half_value((uint16_t)value.integer);
  } else if (scalar->number == NUMBER_SIGNED) {
    uint64_t sign = (uint64_t)1 << (8 * scalar->size - 1);
    value.integer = (int64_t)(((uint64_t)value.integer ^ sign) - sign);
  }
  return value;
}

// To a float of any width.
static inline double number_rounded(const Type *scalar, double value) {
  return scalar == TYPE_HALF ? half_value(half_bits(value)) : scalar == TYPE_FLOAT ? (float)value : value;
}

// An integer wraps to the type's width.
static inline void number_store(const Type *scalar, Number value, void *bytes) {
  if (scalar == TYPE_HALF)
    value.integer = half_bits(value.real);
  if (scalar->size != 4) {
    memcpy(bytes, &value, scalar->size);
  } else if (scalar->number == NUMBER_FLOAT) {
    float narrow = (float)value.real;
    memcpy(bytes, &narrow, 4);
  } else {
    memcpy(bytes, &value, 4);
  }
}
