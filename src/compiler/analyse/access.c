// How a kernel walks over its space and its vecs.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/analyse/loops.h"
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

static const Inst *unconverted(const Inst *inst) {
  return inst->kind == OP_CONVERT ? inst->operands[0] : inst;
}

// Whether it reads one of the cell's own variables, in a loop.
static bool is_own_load(const Inst *inst) {
  return inst->kind == OP_LOAD && loop_around(inst) && root_of(inst->operands[0])->storage <= STORAGE_PRIVATE;
}

// `k * 256`, for a counter `k` and what looks like the size of a tile.
static bool counts_tiles(const Inst *inst) {
  enum { SMALLEST_TILE = 32 };
  int64_t size;
  for (int i = 0; i < 2 && is_binary(inst, OPERATOR_MULTIPLY); i++)
    if (unconverted(inst->operands[i])->kind == OP_LOOP && is_integer_constant(inst->operands[!i], &size) &&
        size % SMALLEST_TILE == 0)
      return true;
  return false;
}

// Whether it shares work out among all the cells of a tile or of the grid, as a grid-stride loop does. Each
// of them must then run, inside the space or not.
static bool strides(const Inst *inst) {
  int64_t step;
  if (inst->kind == OP_LOOP && inst->type && (inst->op == OPERATOR_ADD || inst->op == OPERATOR_SUBTRACT))
    return dependence_of(inst->operands[1]) & DEPENDS_ON_GRID ||
           (dependence_of(inst->operands[0]) & DEPENDS_ON_LANE &&
            is_integer_constant(inst->operands[1], &step) && (step > 1 || step < -1));
  for (int i = 0; i < 2 && is_binary(inst, OPERATOR_ADD); i++)
    if (dependence_of(inst->operands[i]) & DEPENDS_ON_LANE && counts_tiles(unconverted(inst->operands[!i])))
      return true;
  const Inst *stored = inst->kind == OP_STORE ? unconverted(inst->operands[1]) : inst;
  bool steps =
      inst->kind == OP_STORE && (is_binary(stored, OPERATOR_ADD) || is_binary(stored, OPERATOR_SUBTRACT));
  for (int i = 0; i < 2 && (steps || is_binary(inst, OPERATOR_MULTIPLY)); i++) {
    const Inst *other = unconverted(stored->operands[!i]);
    bool changes = steps ? is_own_load(other) && other->operands[0] == inst->operands[0]
                         : other->kind == OP_LOOP || is_own_load(other);
    if (changes && type_is_integer(stored->type) && dependence_of(stored->operands[i]) == DEPENDS_ON_GRID)
      return true;
  }
  return false;
}

// `is_guarded` says that the cells outside the space may not come here.
static void study_strides(Signature *signature, const Block *block, bool is_guarded) {
  for (const Inst *inst = block->first; inst; inst = inst->next) {
    if (strides(inst)) {
      signature->whole_tiles = signature->strides = true;
      signature->in_bounds_axes = is_guarded ? 0 : signature->in_bounds_axes;
    }
    if (inst->kind == OP_CALL && !inst->function->is_support)
      study_strides(signature, inst->function->body, is_guarded);
    bool asks = asks_in_bounds(inst), holds;
    for (int i = 0; i < count_blocks(inst); i++)
      study_strides(signature, inst->inner[i], is_guarded || asks);
    is_guarded |= asks && leaves_condition(inst, &holds);
  }
}

void study_access(Unit *unit) {
  Signature *signature = unit->signature;
  if (signature->tiled)
    study_strides(signature, unit->body->body, false);
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body) {
      const Inst *base = inst->kind == OP_PART ? inst->operands[0] : NULL;
      if (base && base->kind == OP_VARIABLE && base->variable->storage == STORAGE_RESOURCE &&
          !mode_is_atomic(base->variable->resource->parameter->mode)) {
        // A shader's result is written through an index, where a kernel would have a per-cell parameter.
        signature->indexes |= !signature->is_shader ||
                              (base->variable->resource->is_read && dependence_of(inst) & DEPENDS_ON_CELL);
        signature->crosses_rows |= crosses_rows(inst->operands[1]);
      }
    }
}
