#include "runtime/atomic.h"

#include "runtime/transfer.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

bool atomic_check_type(AtomicOperation operation, const Type *type, Error *error) {
  const AtomicInfo *info = &ATOMIC_INFO[operation];
  if (!type_can_be_atomic(type))
    return FAIL(error, ERROR_ARGUMENT, "%s cannot be atomic: it has 8- or 16-bit parts, or is over %d bytes",
                type->name, TYPE_MAX_ATOMIC_SIZE);
  return atomic_takes(operation, type) ||
         FAIL(error, ERROR_ARGUMENT, "%s needs %s, not %s", info->name,
              info->takes == TAKES_INTEGERS ? "a 32- or 64-bit integer"
                                            : "an integer, a float, a double or a vector of them",
              type->name);
}

static bool precedes(const Type *scalar, Number a, Number b) {
  if (scalar->number == NUMBER_FLOAT)
    return a.real < b.real || (a.real == b.real && signbit(a.real) && !signbit(b.real));
  return scalar->number == NUMBER_SIGNED ? a.integer < b.integer : (uint64_t)a.integer < (uint64_t)b.integer;
}

static Number combine(AtomicOperation operation, const Type *scalar, Number old, Number operand) {
  bool real = scalar->number == NUMBER_FLOAT;
  uint64_t a = (uint64_t)old.integer, b = (uint64_t)operand.integer;
  switch (operation) {
  case ATOMIC_ADD:
    return real ? (Number){.real = old.real + operand.real} : (Number){.integer = (int64_t)(a + b)};
  case ATOMIC_SUB:
    return real ? (Number){.real = old.real - operand.real} : (Number){.integer = (int64_t)(a - b)};
  case ATOMIC_MIN:
  case ATOMIC_MAX:
    if (real && (isnan(operand.real) || isnan(old.real)))
      return isnan(operand.real) ? old : operand;
    return precedes(scalar, operand, old) == (operation == ATOMIC_MIN) ? operand : old;
  case ATOMIC_AND:
    return (Number){.integer = (int64_t)(a & b)};
  case ATOMIC_OR:
    return (Number){.integer = (int64_t)(a | b)};
  case ATOMIC_XOR:
    return (Number){.integer = (int64_t)(a ^ b)};
  default:
    return (Number){.integer = (int64_t)(operation == ATOMIC_INC ? a + 1 : a - 1)};
  }
}

// Padding takes no part, as in kernels.
static bool same_bits(const Type *type, const uint8_t *a, const uint8_t *b) {
  if (type->shape == SHAPE_SCALAR)
    return memcmp(a, b, type->size) == 0;
  for (uint32_t i = 0; i < type->count; i++) {
    uint32_t offset = type_part_offset(type, i);
    if (!same_bits(type_part(type, i), a + offset, b + offset))
      return false;
  }
  return true;
}

static void next_value(const Type *type, const AtomicCall *call, uint8_t *next) {
  if (call->operation == ATOMIC_COMPARE_EXCHANGE) {
    memcpy(next, same_bits(type, call->old, call->operands[0]) ? call->operands[1] : call->old, type->size);
  } else if (ATOMIC_INFO[call->operation].takes == TAKES_ANY) {
    memcpy(next, call->operands[0], type->size);
  } else {
    const Type *scalar = type_component(type);
    for (uint32_t at = 0; at < type->size; at += scalar->size) {
      Number old = number_load(scalar, call->old + at), operand = number_load(scalar, call->operands[0] + at);
      number_store(scalar, combine(call->operation, scalar, old, operand), next + at);
    }
  }
}

static uint64_t live_load(void *word, uint32_t size) {
  return size == 4 ? atomic_load((_Atomic uint32_t *)word) : atomic_load((_Atomic uint64_t *)word);
}

static void live_store(void *word, uint32_t size, uint64_t bits) {
  // A sequentially consistent store would be an exchange, and locked instructions do not cross the bus.
  if (size == 4)
    atomic_store_explicit((_Atomic uint32_t *)word, (uint32_t)bits, memory_order_release);
  else
    atomic_store_explicit((_Atomic uint64_t *)word, bits, memory_order_release);
  atomic_thread_fence(memory_order_seq_cst);
}

static bool live_swap(void *word, uint32_t size, uint64_t expected, uint64_t desired) {
  if (size == 4)
    return atomic_compare_exchange_strong((_Atomic uint32_t *)word, &(uint32_t){(uint32_t)expected},
                                          (uint32_t)desired);
  return atomic_compare_exchange_strong((_Atomic uint64_t *)word, &expected, desired);
}

static bool run_live(Context *context, const Resource *atomic, AtomicCall *call, Error *error) {
  bool updates = call->operation != ATOMIC_LOAD && call->operation != ATOMIC_STORE;
  Feature needed = updates ? FEATURE_SHARED_ATOMICS : FEATURE_LIVE_ATOMICS;
  if (!context->device->features[needed])
    return FAIL(error, ERROR_LIMIT,
                "%s on a live atomic needs %s, which %s lacks\nhint: :get() and :set(x) work everywhere",
                ATOMIC_INFO[call->operation].name, FEATURE_NAMES[needed], context->device->name);
  // The kernel that the caller is watching may not have been submitted yet.
  if (!gpu_submit(context->gpu, error))
    return false;
  void *word = atomic->storage->block.span.host;
  uint32_t size = atomic->type->size;
  uint64_t old, next = 0;
  if (call->operation == ATOMIC_STORE) {
    memcpy(&next, call->operands[0], size);
    live_store(word, size, next);
    return true;
  }
  do {
    old = live_load(word, size);
    memcpy(call->old, &old, size);
    if (updates)
      next_value(atomic->type, call, (uint8_t *)&next);
  } while (updates && !live_swap(word, size, old, next));
  return true;
}

bool atomic_run(Context *context, const Resource *resource, uint32_t index, AtomicCall *call, Error *error) {
  if (resource->live)
    return run_live(context, resource, call, error);
  uint64_t offset = resource_offset(resource, index);
  uint32_t size = resource->type->size;
  if (call->operation != ATOMIC_STORE &&
      !transfer_read(context, resource->storage, offset, size, call->old, error))
    return false;
  if (call->operation == ATOMIC_LOAD)
    return true;
  uint8_t next[TYPE_MAX_ATOMIC_SIZE];
  next_value(resource->type, call, next);
  return transfer_write(context, resource->storage, offset, size, next, error);
}
