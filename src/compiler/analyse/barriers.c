// Whether all of a tile takes the same way to each barrier.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/analyse/effects.h"
#include "compiler/ir/walk.h"

typedef enum { SPLIT_NONE, SPLIT_SURE, SPLIT_AT_EDGE } Split;

// Why part of a tile will not get somewhere.
typedef struct {
  Split split;
  const Inst *exit; // that the others have taken, if they are not in another branch
} Cause;

// Conditions are followed through this many instructions.
enum { MOST_FOLLOWED = 16 };

static bool asks_in_bounds(const Inst *condition, int *left) {
  bool is_logic = condition->kind == OP_UNARY || is_binary(condition, OPERATOR_AND) || is_binary(condition, OPERATOR_OR);
  for (uint32_t i = 0; is_logic && i < condition->count && --*left > 0; i++)
    if (asks_in_bounds(condition->operands[i], left))
      return true;
  return condition->kind == OP_FACT && condition->op == FACT_INSIDE;
}

// A value in one cell of the first tile, or NULL if that depends on more.
static Inst *value_in_lane(Unit *unit, Inst *inst, const uint32_t tile[3], uint32_t lane, int *left) {
  if (inst->kind == OP_FACT) {
    const uint32_t cell[] = {lane % tile[0], lane / tile[0] % tile[1], lane / tile[0] / tile[1]};
    bool is_cell = inst->op == FACT_CELL || inst->op == FACT_POSITION;
    if (!is_cell && inst->op != FACT_CELL_INDEX && (inst->op != FACT_INDEX || lane >= tile[0]))
      return NULL;
    return constant_inst(unit, constant_integer(unit->c, inst->type, is_cell ? cell[inst->position] : lane));
  }
  if (!is_pure(inst) || inst->count > 3 || --*left < 0)
    return inst->kind == OP_CONSTANT ? inst : NULL;
  Inst *operands[3], own = *inst;
  own.operands = operands;
  for (uint32_t i = 0; i < inst->count; i++) {
    operands[i] = value_in_lane(unit, inst->operands[i], tile, lane, left);
    if (!operands[i])
      return NULL;
  }
  return fold(unit, &own);
}

static Split split_by(Unit *unit, Inst *condition) {
  if (!(condition->depends & DEPENDS_ON_CELL))
    return SPLIT_NONE;
  if (asks_in_bounds(condition, &(int){MOST_FOLLOWED}))
    return SPLIT_AT_EDGE;
  // A call may choose any tile, and hardly one smaller than this.
  const uint32_t *tile = unit->signature->tile[0] ? unit->signature->tile : (const uint32_t[]){2, 1, 1};
  const uint32_t cells = tile[0] * tile[1] * tile[2], lanes[] = {1 % cells, cells / 2, cells - 1};
  Inst *first = value_in_lane(unit, condition, tile, 0, &(int){MOST_FOLLOWED});
  for (int i = 0; first && i < 3; i++) {
    Inst *other = value_in_lane(unit, condition, tile, lanes[i], &(int){MOST_FOLLOWED});
    if (other && other != first)
      return SPLIT_SURE;
  }
  return SPLIT_NONE;
}

static void refuse(Unit *unit, const Inst *barrier, Cause cause) {
  const char *hint = cause.split == SPLIT_AT_EDGE
                         ? "guard the work and leave the barrier outside: if (space.in_bounds()) { ... } barrier();"
                         : "put the work inside an `if`, and leave the barrier outside it: if (...) { ... } barrier();";
  if (cause.exit) {
    Op kind = cause.exit->kind;
    fail(unit->c, cause.exit->at, hint, "this `%s` comes before a barrier, which every cell of the tile must reach",
         kind == OP_RETURN ? "return" : kind == OP_CONTINUE ? "continue" : "break");
  }
  fail(unit->c, barrier->at, hint, "every cell of the tile must reach this barrier, and %s",
       cause.split == SPLIT_AT_EDGE ? "those outside the space skip it" : "only some do");
}

static bool waits_directly(const Block *block) {
  for (const Inst *inst = block->first; inst; inst = inst->next)
    if (is_tile_barrier(inst) || (inst->kind == OP_CALL && inst->effects & EFFECT_WAITS && waits_directly(inst->function->body)))
      return true;
  return false;
}

static void study_block(Unit *unit, const Block *block, Cause cause) {
  for (Inst *inst = block->first; inst; inst = inst->next) {
    bool is_call = inst->kind == OP_CALL && inst->effects & EFFECT_WAITS;
    if (inst->kind == OP_ATOMIC && inst->effects & EFFECT_WAITS)
      fail(unit->c, inst->at, NULL, "the function given to fetch_update cannot have a barrier");
    if (cause.split && (is_tile_barrier(inst) || (is_call && waits_directly(inst->function->body))))
      refuse(unit, inst, cause);
    unit->checks_barriers |= is_tile_barrier(inst) && inst->depends & DEPENDS_ON_CELL;

    bool branches = inst->kind == OP_IF || inst->kind == OP_WHILE;
    Split own = branches ? split_by(unit, inst->operands[0]) : SPLIT_NONE;
    // Past any other branch a barrier may never be met, which only the run can tell.
    Cause inner = own ? (Cause){own, NULL} : cause.split == SPLIT_AT_EDGE ? cause : (Cause){0};
    for (int i = 0; i < 2 && inst->inner[i] && inst->effects & EFFECT_WAITS; i++)
      study_block(unit, inst->inner[i], inner);
    if (inst->effects & EFFECT_EXITS && cause.split != SPLIT_AT_EDGE)
      cause = inst->kind == OP_WHILE ? (Cause){own, NULL} : (Cause){0};
    for (int i = 0; own && inst->kind == OP_IF && i < 2; i++)
      if (inst->inner[i]->last && inst->inner[i]->last->kind >= OP_BREAK)
        cause = (Cause){own, inst->inner[i]->last};
  }
}

void study_barriers(Unit *unit) {
  const uint32_t *tile = unit->signature->tile;
  if ((double)tile[0] * tile[1] * tile[2] > unit->device->max_threads)
    fail_as(unit->c, ERROR_LIMIT, unit->at, NULL, "a tile of %u x %u x %u is more than the %u cells that %s allows",
            tile[0], tile[1], tile[2], unit->device->max_threads, unit->device->name);
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    if (functions.items[i]->effects & EFFECT_WAITS)
      study_block(unit, functions.items[i]->body, (Cause){0});
}
