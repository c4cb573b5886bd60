// How a kernel walks over its space and its vecs.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/ir/walk.h"

// How far a value moves for one step along an axis.
typedef enum { STRIDE_NONE, STRIDE_SHORT, STRIDE_LONG } Stride;

static Stride stride_along(const Inst *inst, uint32_t axis, int *left) {
  if (inst->kind == OP_FACT)
    return inst->op == FACT_POSITION && inst->position == axis ? STRIDE_SHORT : STRIDE_NONE;
  Stride longest = STRIDE_NONE;
  for (uint32_t i = 0; is_pure(inst) && i < inst->count && --*left > 0; i++) {
    Stride own = stride_along(inst->operands[i], axis, left);
    int64_t factor;
    bool is_scaled = is_binary(inst, OPERATOR_MULTIPLY) &&
                     !(is_integer_constant(inst->operands[!i], &factor) && factor >= -4 && factor <= 4);
    own = own && is_scaled ? STRIDE_LONG : own;
    longest = own > longest ? own : longest;
  }
  return longest;
}

static bool crosses_rows(const Inst *index) {
  enum { MOST_FOLLOWED = 64 };
  return stride_along(index, 0, &(int){MOST_FOLLOWED}) == STRIDE_LONG &&
         stride_along(index, 1, &(int){MOST_FOLLOWED}) == STRIDE_SHORT;
}

static bool is_in_loop(const Inst *inst) {
  for (const Inst *owner = inst->block->owner; owner; owner = owner->block->owner)
    if (owner->kind == OP_LOOP)
      return true;
  return false;
}

// Whether it shares work out among all the cells of a tile or of the grid, as a grid-stride loop does. Each
// of them must then run, inside the space or not.
static bool strides(const Inst *inst) {
  int64_t step;
  if (inst->kind == OP_LOOP && inst->type && inst->op == OPERATOR_ADD)
    return dependence_of(inst->operands[1]) & DEPENDS_ON_GRID ||
           (dependence_of(inst->operands[0]) & DEPENDS_ON_LANE &&
            is_integer_constant(inst->operands[1], &step) && step > 1);
  if (!is_binary(inst, OPERATOR_ADD) && !is_binary(inst, OPERATOR_MULTIPLY))
    return false;
  for (int i = 0; i < 2; i++) {
    const Inst *other = inst->operands[!i];
    other = other->kind == OP_CONVERT ? other->operands[0] : other;
    bool changes = other->kind == OP_LOOP || (other->kind == OP_LOAD && other->block && is_in_loop(other) &&
                                              root_of(other->operands[0])->storage <= STORAGE_PRIVATE);
    if (changes && dependence_of(inst->operands[i]) == DEPENDS_ON_GRID)
      return true;
  }
  return false;
}

void study_access(Unit *unit) {
  Signature *signature = unit->signature;
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN(inst, functions.items[i]->body) {
      signature->whole_tiles |= signature->tiled && strides(inst);
      const Inst *base = inst->kind == OP_PART ? inst->operands[0] : NULL;
      if (base && base->kind == OP_VARIABLE && base->variable->storage == STORAGE_RESOURCE &&
          !mode_is_atomic(base->variable->resource->parameter->mode)) {
        signature->indexes = true;
        signature->crosses_rows |= crosses_rows(inst->operands[1]);
      }
    }
}
