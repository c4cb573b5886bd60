// Making instructions. A pure one whose value is already known is not made: see `fold`.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
  Unit *unit;
  Block *block;
  Inst *before; // NULL for the end
  Position at;
} Builder;

// A count and an array, as the functions below take them.
#define INSTS(...) (uint32_t)(sizeof((Inst *[]){__VA_ARGS__}) / sizeof(Inst *)), ((Inst *[]){__VA_ARGS__})

static inline Builder builder_in(Unit *unit, Function *function) {
  return (Builder){unit, function->body, NULL, function->at};
}

static inline Builder builder_before(Unit *unit, Inst *inst) {
  return (Builder){unit, inst->block, inst, inst->at};
}

static inline Builder builder_after(Unit *unit, Inst *inst) {
  return (Builder){unit, inst->block, inst->next, inst->at};
}

// At the end of one of an instruction's blocks.
static inline Builder builder_inside(Unit *unit, Inst *owner, int block) {
  return (Builder){unit, owner->inner[block], NULL, owner->at};
}

Builder builder_in_hook(Unit *unit, Hook hook);

Inst *build(Builder *b, Op kind, const Type *type, uint32_t count, Inst *const *operands);

// A value that equals this pure instruction's and is simpler, or NULL. It may also give it simpler operands.
Inst *fold(Unit *unit, Inst *inst);

// Adds a new pure instruction, unless it folds.
Inst *build_pure(Builder *b, Inst *inst);

// Of a scalar or a vector type.
Inst *build_integer(Builder *b, const Type *type, int64_t value);
Inst *build_real(Builder *b, const Type *type, double value);
Inst *build_zero(Builder *b, const Type *type);

static inline Inst *build_uint(Builder *b, uint32_t value) {
  return build_integer(b, TYPE_UINT, value);
}

static inline Inst *build_bool(Builder *b, bool value) {
  return build_integer(b, TYPE_BOOL, value);
}

Inst *build_unary(Builder *b, Operator op, Inst *value);

// A scalar operand is spread over the other's components.
Inst *build_binary(Builder *b, Operator op, Inst *left, Inst *right);

// With a constant of the left operand's type.
Inst *build_with(Builder *b, Operator op, Inst *left, int64_t right);

// Each scalar of a scalar, a vector or a matrix.
Inst *build_convert(Builder *b, Inst *value, const Type *scalar);

// Between any two scalar types of one size, for each component.
Inst *build_bitcast(Builder *b, Inst *value, const Type *scalar);

// Of any type that is not large.
Inst *build_select(Builder *b, Inst *condition, Inst *if_true, Inst *if_false);

Inst *build_construct(Builder *b, const Type *type, Inst *const *parts);
Inst *build_extract(Builder *b, Inst *whole, uint32_t position);

// A scalar as a vector of `count`; anything else as it is.
Inst *build_spread(Builder *b, Inst *value, uint32_t count);

Inst *build_builtin(Builder *b, const char *name, const Type *type, uint32_t count, Inst *const *operands);

// Whether a bool, or every component of a vector of them, holds.
Inst *build_all(Builder *b, Inst *value);

// With an index that needs no check.
Inst *build_element(Builder *b, Inst *place, Inst *index);
Inst *build_part(Builder *b, Inst *place, uint32_t position);

Inst *build_load(Builder *b, Inst *place);
void build_store(Builder *b, Inst *place, Inst *value);

// The place of a new local variable, which holds `value`.
Inst *build_temporary(Builder *b, Inst *value);

Inst *build_call(Builder *b, Function *function, uint32_t count, Inst *const *arguments);
void build_return(Builder *b, Inst *value);
void build_synchronize(Builder *b, Among waits, Among orders);

// Gives a builder for what runs if the condition holds.
Builder build_if(Builder *b, Inst *condition);

// Gives a builder for the body of a loop whose `*counter`, a uint, runs from `start` to before `end`.
Builder build_for(Builder *b, Inst *start, uint32_t end, uint32_t step, Inst **counter);

// The operand of an ATOMIC, which is 1 for inc and dec.
Inst *written_operand(Builder *b, const Inst *atomic);

// What an ATOMIC of a family joins to the old value, as that family's own operation would take it.
Inst *family_operand(Builder *b, const Inst *atomic);

// The family's operation on two values. For min and max they are integers.
Inst *build_join(Builder *b, Family family, Inst *first, Inst *second);

// The value that changes no number when it is joined to it.
Inst *build_identity(Builder *b, Family family, const Type *scalar);

// A relaxed ATOMIC, of a family or with a function.
Inst *build_atomic(Builder *b, Family family, Inst *place, Inst *operand);
void build_merge(Builder *b, Function *function, Inst *place, Inst *operand);

// The place in `whole` that the same fields lead to as to `place`.
Inst *build_fields_like(Builder *b, Inst *whole, const Inst *place);

// Whether an index of any integer type is from 0 to before a length.
Inst *build_is_below(Builder *b, Inst *index, Inst *length);

// Whether every index on the way to a place is good.
Inst *build_fits(Builder *b, Inst *place);

// Builds a copy of an instruction that runs only if the condition holds. Gives its value, or else zero; NULL
// if it has none.
Inst *build_guarded(Builder *b, Inst *condition, const Inst *inst);

// A copy with the same operands and empty blocks, in no block.
Inst *copy_inst(Unit *unit, const Inst *inst);
