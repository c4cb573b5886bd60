#include "model/operations.h"

const AtomicInfo ATOMIC_INFO[ATOMIC_OPERATION_COUNT] = {
    [ATOMIC_LOAD] = {"load", "atomicLoad", 0, TAKES_ANY, FAMILY_NONE, false},
    [ATOMIC_STORE] = {"store", "atomicStore", 1, TAKES_ANY, FAMILY_NONE, false},
    [ATOMIC_EXCHANGE] = {"exchange", "atomicExchange", 1, TAKES_ANY, FAMILY_NONE, false},
    [ATOMIC_COMPARE_EXCHANGE] = {"compare_exchange", "atomicCompSwap", 2, TAKES_ANY, FAMILY_NONE, false},
    [ATOMIC_UPDATE] = {"fetch_update", NULL, 1, TAKES_ANY, FAMILY_NONE, false},
    [ATOMIC_MERGE] = {"merge", NULL, 2, TAKES_ANY, FAMILY_NONE, false},
    [ATOMIC_ADD] = {"fetch_add", "atomicAdd", 1, TAKES_NUMBERS, FAMILY_ADD, false},
    [ATOMIC_SUB] = {"fetch_sub", NULL, 1, TAKES_NUMBERS, FAMILY_ADD, true},
    [ATOMIC_MIN] = {"fetch_min", "atomicMin", 1, TAKES_NUMBERS, FAMILY_MIN, false},
    [ATOMIC_MAX] = {"fetch_max", "atomicMax", 1, TAKES_NUMBERS, FAMILY_MAX, false},
    [ATOMIC_AND] = {"fetch_and", "atomicAnd", 1, TAKES_INTEGERS, FAMILY_AND, false},
    [ATOMIC_OR] = {"fetch_or", "atomicOr", 1, TAKES_INTEGERS, FAMILY_OR, false},
    [ATOMIC_XOR] = {"fetch_xor", "atomicXor", 1, TAKES_INTEGERS, FAMILY_XOR, false},
    [ATOMIC_INC] = {"inc", NULL, 0, TAKES_INTEGERS, FAMILY_ADD, false},
    [ATOMIC_DEC] = {"dec", NULL, 0, TAKES_INTEGERS, FAMILY_ADD, true},
};

AtomicOperation family_operation(Family family) {
  AtomicOperation operation = 0;
  while (ATOMIC_INFO[operation].family != family)
    operation++;
  return operation;
}

bool atomic_takes(AtomicOperation operation, const Type *type) {
  if (ATOMIC_INFO[operation].takes == TAKES_INTEGERS)
    return type_is_wide_integer(type);
  return ATOMIC_INFO[operation].takes == TAKES_ANY ||
         (type_component(type)->shape == SHAPE_SCALAR && type->number != NUMBER_BOOL);
}
