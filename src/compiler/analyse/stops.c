// Which loops may run for so long that they must look for enki.cancel: see passes/polls.c.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/analyse/effects.h"
#include "compiler/analyse/loops.h"
#include "compiler/ir/walk.h"
#include "model/records.h"

#include <math.h>

enum {
  // A counted loop polls only once it has run for long, so the loop around it polls after this many.
  TURNS_AROUND_POLLED = 128,
  // A full GPU takes as long over one such access as over this many other instructions.
  FAR_WEIGHT = 128,
};

// Whether cells may each be waiting for a different part of a GPU's memory.
static bool reaches_far(const Unit *unit, const Inst *inst) {
  bool accesses =
      inst->kind == OP_LOAD || inst->kind == OP_STORE || inst->kind == OP_ATOMIC || inst->kind == OP_CONTAINS;
  const Variable *root = accesses ? root_of(inst->operands[0]) : NULL;
  if (unit->device->is_cpu || !root || root->storage != STORAGE_RESOURCE)
    return false;
  bool differs = inst->kind == OP_ATOMIC || inst->kind == OP_CONTAINS;
  for (const Inst *place = inst->operands[0]; place->kind != OP_VARIABLE; place = place->operands[0])
    differs |= (dependence_of(place->operands[1]) & DEPENDS_ON_CELL) != 0;
  return differs;
}

static Stint stint_of(Unit *unit, Inst *inst);

static void add_block(Unit *unit, const Block *block, Stint *total) {
  for (Inst *inst = block->first; inst; inst = inst->next) {
    Stint part = stint_of(unit, inst);
    *total = (Stint){total->weight + part.weight, total->polls || part.polls};
  }
}

static Stint stint_of(Unit *unit, Inst *inst) {
  Stint own = callee_of(inst) ? inst->function->stint : (Stint){0};
  own.weight += reaches_far(unit, inst) ? FAR_WEIGHT : 1;
  for (int i = 0; i < count_blocks(inst); i++)
    add_block(unit, inst->inner[i], &own);
  if (inst->kind != OP_LOOP)
    return own;
  int64_t turns = most_turns(unit, inst);
  // The built-in kernels end soon by themselves.
  if (inst->is_finite || unit->options->includes == INCLUDE_EMBEDDED ||
      (turns >= 0 && (double)turns * (own.weight + own.polls * POLL_WEIGHT) <= HEAVIEST_UNPOLLED))
    return (Stint){own.weight * fmax(1, (double)turns), own.polls};
  inst->holds_polls = own.polls;
  inst->turn_weight =
      (uint16_t)fmin(own.weight + own.polls * (double)POLL_WEIGHT / TURNS_AROUND_POLLED, POLL_WEIGHT);
  return (Stint){own.weight, true};
}

void find_long_loops(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++) {
    functions.items[i]->stint = (Stint){0};
    add_block(unit, functions.items[i]->body, &functions.items[i]->stint);
  }
  unit->signature->unpolled_weight = unit->body->stint.weight;
  unit->signature->polls = unit->body->stint.polls;
}

static bool is_common_to_tile(const Variable *variable) {
  return variable && variable->storage <= STORAGE_PRIVATE && !(variable->depends & DEPENDS_ON_CELL);
}

static bool writes_common_global(Unit *unit, Function *root) {
  FunctionList functions = functions_from(unit, root);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      for (uint32_t j = 0; may_write_operands(inst) && j < inst->count; j++) {
        const Variable *variable = is_place(inst->operands[j]) ? root_of(inst->operands[j]) : NULL;
        if (is_common_to_tile(variable) && variable->storage == STORAGE_PRIVATE)
          return true;
      }
  return false;
}

// Whether the loop leaves behind a value that all of the tile is taken to agree on.
static bool leaves_common_value(Unit *unit, const Function *function, const Inst *loop) {
  FOR_EACH_WITHIN (inst, loop->inner[0])
    if (inst->kind == OP_CALL && writes_common_global(unit, inst->function))
      return true;
  uint32_t written = mark_written(unit, loop->inner[0]);
  FOR_EACH_WITHIN (inst, function->body) {
    bool is_inside = lies_within(inst, loop);
    for (uint32_t i = 0; i < inst->count; i++) {
      const Variable *variable = is_place(inst->operands[i]) ? root_of(inst->operands[i]) : NULL;
      if (is_common_to_tile(variable) && variable->mark == written &&
          (variable->is_parameter || variable->storage == STORAGE_PRIVATE ||
           (!is_inside && inst->kind != OP_STORE && !is_place(inst))))
        return true;
    }
  }
  return false;
}

// `searches` is how many more loops are worth a search for what they leave behind, or NULL for none.
static void mark_tile_loops(Unit *unit, int *searches) {
  find_effects(unit);
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      if (inst->turn_weight > 0 && keeps_tile_together(unit, inst))
        inst->stops_together =
            inst->effects & (EFFECT_WAITS | EFFECT_RETURNS) ||
            (searches && (--*searches < 0 || leaves_common_value(unit, functions.items[i], inst)));
}

void find_tile_loops(Unit *unit) {
  enum { MOST_SEARCHES = 32 };
  if (!unit->has_barriers || !unit->signature->polls)
    return;
  mark_tile_loops(unit, &(int){MOST_SEARCHES});
  // Those have barriers now, and so have the loops around them.
  mark_tile_loops(unit, NULL);
}
