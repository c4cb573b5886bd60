// What of an atomic can be gathered. A strand is one scalar of its elements whose every use accumulates with
// one family and ignores the result: a component, a field, or either at a constant index. Nothing in the
// kernel can tell when such updates take effect. A whole value that is only ever merged with one function is
// a strand too.
#pragma once

#include "compiler/ir/ir.h"

struct Strand {
  uint32_t number; // among its resource's
  uint32_t offset; // in an element
  int64_t index;   // the constant, or the remainder, that sets it apart from others at that offset
  const Type *type;
  Family family;
  Function *merge; // in place of a family

  const Inst *first_use, *in_the_way;
  bool is_steady; // it is only loaded, or only stored with one constant
  const char *obstacle;
};

// How one ATOMIC feeds strands: with each scalar of its operand in turn, or with the whole if it merges.
struct Update {
  uint32_t count;
  Strand **strands; // NULL for a scalar that it leaves alone
  bool is_split;    // its operand is what its function makes of the identities of the strands
};

// The pass. It finds each parameter's strands, and refuses a mix of operations on parts and on the whole.
void study_strands(Unit *unit);

static inline bool is_sum_of_floats(const Strand *strand) {
  return strand->family == FAMILY_ADD && strand->type->number == NUMBER_FLOAT;
}

// Whether it is an integer operation of a family, whose result is used.
bool has_used_result(const Inst *atomic);

// Whether its place is a scalar parameter or has a constant index, or lies in one that is or has.
bool has_fixed_place(const Inst *atomic);

// For an update function that joins each scalar of the old value with something that does not depend on that
// value: the family of each, or FAMILY_NONE where it is left alone. For any other function, NULL.
const Family *families_by_field(Unit *unit, const Function *update);

// Whether it does nothing, and its result depends on nothing but its arguments.
bool is_pure_function(Unit *unit, Function *function);

// The type in which a strand is gathered. An exact sum's is a Scaled. The least and the greatest of floats
// gather as ordered integer keys, and what is merged has a flag for whether there is a value yet.
const Type *gathered_type(Unit *unit, const Strand *strand);

// Whether it is a sum that gathers as integers, with no rounding: see shaders/support/exact.glsl.
bool is_summed_exactly(const Unit *unit, const Strand *strand);

// Whether it is a sum that waits in a ledger, to be rounded once.
bool needs_ledger(const Unit *unit, const Strand *strand);

// Of each entry; 0 if it needs no ledger.
uint32_t ledger_bytes(const Unit *unit, const Strand *strand);

// The same for a ledger of partials; 0 if it does not merge.
uint32_t partial_bytes(Unit *unit, const Strand *strand);

// The words of an exact sum: one for each 32 bits of the type's range and of room for 2^40 terms, and one of
// flags.
static inline uint32_t exact_words(const Type *scalar) {
  return scalar->size == 8 ? 68 : 11;
}

// Completes a parameter's `gatherable`, and sets `used.exist` and `follows_cells`.
void measure_gathering(Unit *unit, Resource *resource);
