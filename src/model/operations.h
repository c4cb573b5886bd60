// The operations on an atomic, in kernels and from Lua.
#pragma once

#include "model/type.h"

// Operations of one family commute.
typedef enum { FAMILY_NONE, FAMILY_ADD, FAMILY_MIN, FAMILY_MAX, FAMILY_AND, FAMILY_OR, FAMILY_XOR } Family;

typedef enum { TAKES_ANY, TAKES_NUMBERS, TAKES_INTEGERS } OperandKinds;

typedef enum {
  ATOMIC_LOAD,
  ATOMIC_STORE,
  ATOMIC_EXCHANGE,
  ATOMIC_COMPARE_EXCHANGE,
  ATOMIC_UPDATE,
  ATOMIC_MERGE,
  ATOMIC_ADD,
  ATOMIC_SUB,
  ATOMIC_MIN,
  ATOMIC_MAX,
  ATOMIC_AND,
  ATOMIC_OR,
  ATOMIC_XOR,
  ATOMIC_INC,
  ATOMIC_DEC,
  ATOMIC_OPERATION_COUNT
} AtomicOperation;

typedef struct {
  const char *name;
  const char *glsl; // its other spelling, or NULL
  int operands;     // a function counts as one
  OperandKinds takes;
  Family family;
  bool negates;
} AtomicInfo;

extern const AtomicInfo ATOMIC_INFO[ATOMIC_OPERATION_COUNT];

// Only a kernel has these.
static inline bool atomic_takes_function(AtomicOperation operation) {
  return operation == ATOMIC_UPDATE || operation == ATOMIC_MERGE;
}

// The operation that stands for all of a family.
AtomicOperation family_operation(Family family);

// Whether a 64-bit update comes to the same as two of 32 bits, with a carry at most.
static inline bool family_goes_by_halves(Family family, const Type *type) {
  return type_is_integer(type) && family != FAMILY_NONE && family != FAMILY_MIN && family != FAMILY_MAX;
}

// Whether an atomic of this type has the operation.
bool atomic_takes(AtomicOperation operation, const Type *type);
