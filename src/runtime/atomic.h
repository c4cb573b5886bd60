// Atomic operations made from the host, with the results that kernels get.
#pragma once

#include "runtime/resource.h"

typedef enum {
  ATOMIC_LOAD,
  ATOMIC_STORE,
  ATOMIC_EXCHANGE,
  ATOMIC_COMPARE_EXCHANGE,
  ATOMIC_ADD,
  ATOMIC_SUB,
  ATOMIC_MIN,
  ATOMIC_MAX,
  ATOMIC_AND,
  ATOMIC_OR,
  ATOMIC_XOR,
  ATOMIC_INC,
  ATOMIC_DEC,
  ATOMIC_OPERATIONS,
} AtomicOperation;

typedef struct {
  const char *name;
  int operand_count;
  enum { FOR_ANY, FOR_NUMBERS, FOR_INTEGERS } types;
} AtomicTraits;

extern const AtomicTraits ATOMIC_TRAITS[ATOMIC_OPERATIONS];

typedef struct {
  AtomicOperation operation;
  uint8_t operands[2][TYPE_MAX_ATOMIC_SIZE];
  uint8_t old[TYPE_MAX_ATOMIC_SIZE]; // the result, for all but a store
} AtomicCall;

bool atomic_check_type(AtomicOperation operation, const Type *type, Error *error);

// Runs in program order on element `index`, from 0; on a live atomic, at once.
bool atomic_run(Context *context, const Resource *resource, uint32_t index, AtomicCall *call, Error *error);
