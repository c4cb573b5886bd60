// Whether all of a tile takes the same way to each barrier.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/analyse/effects.h"
#include "compiler/ir/walk.h"

// Follows a condition through `*left` instructions at most.
static bool rests_on_in_bounds(const Inst *condition, int *left) {
  bool is_logic =
      condition->kind == OP_UNARY || is_binary(condition, OPERATOR_AND) || is_binary(condition, OPERATOR_OR);
  for (uint32_t i = 0; is_logic && i < condition->count && --*left > 0; i++)
    if (rests_on_in_bounds(condition->operands[i], left))
      return true;
  return condition->kind == OP_FACT && condition->op == FACT_INSIDE;
}

bool asks_in_bounds(const Inst *inst) {
  enum { MOST_FOLLOWED = 16 };
  return (inst->kind == OP_IF || inst->kind == OP_WHILE) &&
         rests_on_in_bounds(inst->operands[0], &(int){MOST_FOLLOWED});
}

// `cause` is an exit that some cells take, or else the barrier that they miss.
static _Noreturn void refuse(Unit *unit, const Inst *cause, bool is_at_edge) {
  const char *hint =
      is_at_edge
          ? "guard the work and leave the barrier outside: if (space.in_bounds()) { ... } barrier();"
          : "put the work inside an `if`, and leave the barrier outside it: if (...) { ... } barrier();";
  if (cause->kind >= OP_BREAK)
    fail(unit->c, cause->at, hint,
         "this `%s` comes before a barrier, which every cell of the tile must reach",
         cause->kind == OP_RETURN     ? "return"
         : cause->kind == OP_CONTINUE ? "continue"
                                      : "break");
  fail(unit->c, cause->at, hint, "every cell of the tile must reach this barrier, and %s",
       is_at_edge ? "those outside the space skip it" : "only some do");
}

// `edge` is the branch or the exit by which the cells outside the space have parted from the rest, if they
// have.
static void study_block(Unit *unit, const Block *block, const Inst *edge) {
  for (Inst *inst = block->first; inst; inst = inst->next) {
    bool waits = inst->effects & EFFECT_WAITS;
    if (waits && inst->kind == OP_ATOMIC)
      fail(unit->c, inst->at, NULL, "the function given to fetch_update cannot have a barrier");
    if (waits && edge && !inst->inner[0])
      refuse(unit, edge->kind >= OP_BREAK ? edge : inst, true);
    bool asks = asks_in_bounds(inst);
    for (int i = 0; waits && i < count_blocks(inst); i++)
      study_block(unit, inst->inner[i], asks ? inst : edge);
    if (asks && inst->kind == OP_WHILE)
      edge = inst;
    for (int i = 0; asks && i < count_blocks(inst); i++)
      if (ends_in_exit(inst->inner[i]))
        edge = inst->inner[i]->last;
  }
}

// How far the text has got through a use of a writable array, a barrier, and another use.
typedef enum { NOTHING_YET, AFTER_USE, AFTER_BARRIER, CROSSED } Crossing;

static Crossing follow_crossing(const Block *block, Crossing crossing, bool is_repeating) {
  for (const Inst *inst = block->first; inst && crossing != CROSSED; inst = inst->next) {
    const Resource *resource =
        inst->kind == OP_LOAD || inst->kind == OP_STORE ? root_of(inst->operands[0])->resource : NULL;
    if (resource && resource->parameter->mode == MODE_ARRAY_OUT)
      crossing = crossing == AFTER_BARRIER ? CROSSED : AFTER_USE;
    else if (inst->kind == OP_SYNCHRONIZE && crossing == AFTER_USE)
      crossing = AFTER_BARRIER;
    else if (callee_of(inst))
      crossing = follow_crossing(inst->function->body, crossing, is_repeating);
    // Two turns of the outermost loop meet all that its inner ones could.
    for (int turn = 0; turn < 1 + (inst->kind == OP_LOOP && !is_repeating); turn++)
      for (int i = 0; i < count_blocks(inst); i++)
        crossing = follow_crossing(inst->inner[i], crossing, is_repeating || inst->kind == OP_LOOP);
  }
  return crossing;
}

bool may_split_tile(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      if (is_tile_barrier(inst) && inst->depends & DEPENDS_ON_CELL)
        return true;
  return false;
}

void study_barriers(Unit *unit) {
  const uint32_t *tile = unit->signature->tile;
  if ((double)tile[0] * tile[1] * tile[2] > unit->device->max_threads)
    fail_as(unit->c, ERROR_LIMIT, unit->at, NULL,
            "a tile of %u x %u x %u is more than the %u cells that %s allows", tile[0], tile[1], tile[2],
            unit->device->max_threads, unit->device->name);
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    if (functions.items[i]->effects & EFFECT_WAITS)
      study_block(unit, functions.items[i]->body, NULL);
  unit->checks_barriers = may_split_tile(unit);
  unit->arrays_cross_barriers = follow_crossing(unit->body->body, NOTHING_YET, false) == CROSSED;
  const Inst *split = unit->checks_barriers ? find_certain_split(unit) : NULL;
  if (split)
    refuse(unit, split, false);
}
