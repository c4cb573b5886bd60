// Atomic operations made from the host, with the results that kernels get.
#pragma once

#include "model/operations.h"
#include "runtime/resource.h"

typedef struct {
  AtomicOperation operation; // any that takes no function
  uint8_t operands[2][TYPE_MAX_ATOMIC_SIZE];
  uint8_t old[TYPE_MAX_ATOMIC_SIZE]; // the result, for all but a store
} AtomicCall;

bool atomic_check_type(AtomicOperation operation, const Type *type, Error *error);

// Runs in program order on element `index`, from 0; on a live atomic, at once.
bool atomic_run(Context *context, const Resource *resource, uint32_t index, AtomicCall *call, Error *error);
