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
    unit->checks_barriers |= is_tile_barrier(inst) && inst->depends & DEPENDS_ON_CELL;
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
  const Inst *split = unit->checks_barriers ? find_certain_split(unit) : NULL;
  if (split)
    refuse(unit, split, false);
}
