// How large, deep and long a kernel is.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/effects.h"
#include "compiler/analyse/loops.h"
#include "compiler/ir/walk.h"

#include <math.h>

// How deep generated code has nested by the time it calls the kernel's body.
enum { FRAME_DEPTH = 4 };

// A driver nests all that follows an early exit inside the branch that did not take it.
typedef struct {
  uint32_t breaks, continues, returns;
} Exits;

// How deep an instruction nests its blocks or its callee, or the code that later passes will make of it.
static uint32_t own_depth(const Inst *inst) {
  static const uint8_t DEPTHS[OP_COUNT] = {
      [OP_IF] = 1,     [OP_LOOP] = 2, [OP_SWITCH] = 3,   [OP_CALL] = 1,  [OP_CHECK] = 2,
      [OP_ATOMIC] = 4, [OP_PUSH] = 4, [OP_CONTAINS] = 4, [OP_PRINT] = 2, [OP_KEY] = 4};
  return DEPTHS[inst->kind];
}

static void absorb(Extent *total, const Extent *part, uint32_t depth) {
  total->weight += part->weight;
  total->iterations += part->iterations;
  total->own_iterations += part->own_iterations;
  total->updates += part->updates;
  total->pushes += part->pushes;
  total->local_bytes += part->local_bytes;
  if (depth + part->depth > total->depth) {
    total->depth = depth + part->depth;
    total->deepest = part->deepest;
  }
}

// The turns of the loops that an instruction itself will become.
static double hidden_iterations(const Inst *inst) {
  // Probing a map and waiting for a lock are loops, and each retry of an update runs its function's loops
  // again. What can be gathered may need no lock, so that is left to the plan.
  if (inst->kind == OP_KEY || inst->kind == OP_CONTAINS ||
      (inst->kind == OP_ATOMIC &&
       ((takes_lock(inst) && !inst->update) || (inst->function && inst->function->extent.iterations > 0))))
    return INFINITY;
  const Type *moved = inst->kind == OP_STORE || inst->kind == OP_PUSH ? inst->operands[1]->type
                      : is_place(inst)                                ? NULL
                                                                      : inst->type;
  return moved && type_is_large(moved) ? 2.0 * moved->size / moved->grain + moved->depth : 0;
}

static Extent block_extent(Unit *unit, const Block *block, Exits *exits);

static Extent inst_extent(Unit *unit, const Inst *inst, Exits *exits) {
  uint32_t depth = own_depth(inst);
  Extent total = {.weight = 1,
                  .iterations = hidden_iterations(inst),
                  .own_iterations =
                      inst->kind == OP_KEY || inst->kind == OP_CONTAINS ? 0 : hidden_iterations(inst),
                  .updates = inst->kind == OP_ATOMIC || inst->kind == OP_PUSH,
                  .pushes = inst->kind == OP_PUSH,
                  .depth = depth,
                  .deepest = inst->at};
  *exits = (Exits){inst->kind == OP_BREAK, inst->kind == OP_CONTINUE, inst->kind == OP_RETURN};
  for (int i = 0; i < count_blocks(inst); i++) {
    Extent inner = block_extent(unit, inst->inner[i], exits);
    absorb(&total, &inner, depth);
  }
  if (callee_of(inst))
    absorb(&total, &inst->function->extent, depth);
  if (inst->kind == OP_LOOP) {
    // A driver counts the pass that finds the test false, too.
    int64_t known = most_turns(unit, inst);
    double turns = known < 0 ? INFINITY : (double)known + 1;
    total.iterations = turns * (total.iterations + 1);
    total.own_iterations = turns * (total.own_iterations + 1);
    total.updates = total.updates > 0 ? total.updates * turns : 0;
    total.pushes = total.pushes > 0 ? INFINITY : 0;
    *exits = (Exits){.returns = exits->returns > 0};
  }
  if (inst->kind == OP_CASE)
    exits->breaks = 0;
  return total;
}

// Adds the block's exits to `exits`.
static Extent block_extent(Unit *unit, const Block *block, Exits *exits) {
  Extent total = {0};
  Exits before = {0};
  for (const Inst *inst = block->first; inst; inst = inst->next) {
    Exits own;
    Extent part = inst_extent(unit, inst, &own);
    absorb(&total, &part, before.breaks + before.continues + before.returns);
    before =
        (Exits){before.breaks + own.breaks, before.continues + own.continues, before.returns + own.returns};
  }
  *exits = (Exits){exits->breaks + before.breaks, exits->continues + before.continues,
                   exits->returns + before.returns};
  return total;
}

double weight_of(Unit *unit, const Inst *inst) {
  Exits exits;
  return inst_extent(unit, inst, &exits).weight;
}

static void measure_functions(Unit *unit, bool checks_limits) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++) {
    Function *function = functions.items[i];
    Extent *extent = &function->extent;
    *extent = block_extent(unit, function->body, &(Exits){0});
    extent->local_bytes += function->local_bytes;
    if (checks_limits) {
      check_limit(unit->c, function->at, LIMIT_INLINED_OPERATIONS, (uint64_t)extent->weight);
      check_limit(unit->c, function->at, LIMIT_LOCAL_BYTES, (uint64_t)extent->local_bytes);
    }
  }
  unit->extent = unit->body->extent;
}

void check_size(Unit *unit) {
  measure_functions(unit, true);
}

void measure_extent(Unit *unit) {
  measure_functions(unit, false);
  uint32_t depth = unit->extent.depth += FRAME_DEPTH, cap = unit->device->quirks.nesting_cap;
  if (cap > 0 && depth >= cap)
    fail_as(unit->c, ERROR_LIMIT, unit->extent.deepest,
            "each `else if` and each early exit adds a level: use a `switch`, or a table",
            "control flow nests %u deep here, and %s gives wrong answers from %u", depth, unit->device->name,
            cap);
}
