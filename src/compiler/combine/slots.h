// What the strategies for atomics share: the slots in shared memory where a workgroup gathers. Each component
// of a vector gathers by itself.
#pragma once

#include "compiler/support/support.h"

typedef struct {
  Unit *unit;
  Resource *resource;
  const ParameterShape *shape;
  uint32_t components;
  const Type *gathered; // the type of a slot
  bool is_sum_of_floats;
  const Constant *identity;
  Function *join, *is_identity;
  Support *slots;
  void *own; // the strategy's
} Gathering;

// With `spare` more elements, which are never merged. `index_of` gives the element that a number of them
// stands for, if that is not the number itself.
void add_slots(Gathering *g, uint32_t spare, Function *index_of);

// Binds A, IDENTITY, join and is_identity.
void bind_gathering(const Gathering *g, Support *support);

// One component of an operand, as it is gathered.
Inst *gathered_value(Builder *b, const Gathering *g, Inst *operand, uint32_t component);

// Gathers each component into the slots of an element.
void gather_element(Builder *b, const Gathering *g, Inst *element, Inst *operand);

// Adds the family's operation on a place, as written.
void build_update(Builder *b, const Gathering *g, Inst *place, Inst *operand);

typedef struct {
  void (*start)(Gathering *g);
  void (*update)(Builder *b, const Gathering *g, Inst *place, Inst *operand);
} Combiner;

extern const Combiner REGISTER_COMBINER, BINS_COMBINER, CACHE_COMBINER;
