#include "compiler/analyse/loops.h"

#include "compiler/analyse/dependence.h"
#include "compiler/analyse/effects.h"
#include "model/interval.h"

#include <math.h>
#include <stdlib.h>

const Inst *loop_around(const Inst *inst) {
  const Inst *owner = inst->block->owner;
  while (owner && owner->kind != OP_LOOP)
    owner = owner->block->owner;
  return owner;
}

bool find_bound(const Inst *loop, LoopBound *found) {
  return loop->type && find_bound_on(loop, loop, found);
}

bool find_bound_on(const Inst *loop, const Inst *value, LoopBound *found) {
  // Past a branch, `continue` might skip the test.
  for (const Inst *inst = loop->inner[0]->first; inst && !inst->inner[0]; inst = inst->next) {
    const Inst *test = inst->kind == OP_WHILE ? inst->operands[0] : NULL;
    if (inst->kind == OP_CONTINUE)
      break;
    if (!test || test->kind != OP_BINARY || !operator_compares(test->op) || test->op == OPERATOR_EQUAL)
      continue;
    bool is_left = test->operands[0] == value;
    Inst *bound = test->operands[is_left];
    if (test->operands[!is_left] == value && bound != loop && type_is_integer(bound->type) &&
        !lies_within(bound, loop)) {
      *found = (LoopBound){inst, is_left ? test->op : operator_mirrored(test->op), bound};
      return true;
    }
  }
  return false;
}

bool steps_onto_bound(const Inst *loop) {
  LoopBound bound;
  if (!find_bound(loop, &bound) || !equals_integer(loop->operands[1], 1) ||
      (bound.bound->type != loop->type && bound.bound->type->size > 4))
    return false;
  Interval own = interval_of_type(loop->type), bounds = interval_of_type(bound.bound->type);
  return loop->op == OPERATOR_ADD
             ? bound.op == OPERATOR_LESS && bounds.high <= own.high
             : loop->op == OPERATOR_SUBTRACT && bound.op == OPERATOR_GREATER && bounds.low >= own.low;
}

static bool is_modest(const Inst *inst, int64_t *value) {
  return is_integer_constant(inst, value) && *value < 1 << 30 &&
         *value > (inst->type->number == NUMBER_SIGNED ? -(1 << 30) : -1);
}

static int64_t turns_by_adding(const Inst *loop, const LoopBound *bound) {
  int64_t start, step, end;
  if ((loop->op != OPERATOR_ADD && loop->op != OPERATOR_SUBTRACT) || !is_modest(loop->operands[0], &start) ||
      !is_modest(loop->operands[1], &step) || !is_modest(bound->bound, &end) || step == 0)
    return -1;
  step = loop->op == OPERATOR_ADD ? step : -step;
  Operator op = step > 0 ? bound->op : operator_mirrored(bound->op);
  int64_t distance = (step > 0 ? end - start : start - end) + (op == OPERATOR_LESS_EQUAL);
  if (op == OPERATOR_NOT_EQUAL ? distance < 0 || distance % step != 0
                               : op != OPERATOR_LESS && op != OPERATOR_LESS_EQUAL)
    return -1;
  int64_t turns = distance > 0 ? (distance - 1) / llabs(step) + 1 : 0;
  return loop->type->number == NUMBER_UNSIGNED && start + turns * step < 0 ? -1 : turns;
}

int64_t most_turns(Unit *unit, const Inst *loop) {
  // A longer loop that does not simply add is treated as of unknown length.
  enum { MOST_SIMULATED = 64 };
  LoopBound bound;
  if (!find_bound(loop, &bound) || loop->operands[0]->kind != OP_CONSTANT ||
      loop->operands[1]->kind != OP_CONSTANT || bound.bound->kind != OP_CONSTANT)
    return -1;
  int64_t turns = turns_by_adding(loop, &bound);
  const Constant *counter = loop->operands[0]->constant;
  for (int turn = 0; turns < 0 && counter && turn <= MOST_SIMULATED; turn++) {
    if (!constant_binary(unit->c, bound.op, counter, bound.bound->constant)->number.integer)
      return turn;
    counter = constant_binary(unit->c, loop->op, counter, loop->operands[1]->constant);
  }
  return turns;
}

static bool has_other_exits(const Inst *loop) {
  LoopBound bound = {0};
  find_bound(loop, &bound);
  for (const Inst *inst = loop->inner[0]->first; inst; inst = inst->next)
    if (inst != bound.test && inst->effects & (EFFECT_BREAKS | EFFECT_RETURNS))
      return true;
  return false;
}

bool keeps_tile_together(const Unit *unit, const Inst *inst) {
  return unit->has_barriers && !unit->checks_barriers && !(inst->depends & DEPENDS_ON_CELL);
}

bool faults_keep_going(const Unit *unit, const Inst *loop, bool is_counted) {
  // The rest of a tile may be in a copy of the loop that is cut short.
  return loop->effects & EFFECT_FAULTS &&
         (!is_counted || has_other_exits(loop) || keeps_tile_together(unit, loop));
}

// The most that loops of known lengths multiply to, one inside another.
static double nested_turns(Unit *unit, const Inst *inst) {
  const Function *callee = callee_of(inst);
  double most = callee && isfinite(callee->extent.iterations) ? fmax(1, callee->extent.iterations) : 1;
  for (int i = 0; i < count_blocks(inst); i++)
    for (const Inst *inner = inst->inner[i]->first; inner; inner = inner->next)
      most = fmax(most, nested_turns(unit, inner));
  return inst->kind == OP_LOOP ? most * fmax(1, (double)most_turns(unit, inst)) : most;
}

bool needs_guard(Unit *unit, const Inst *loop) {
  if (loop->is_finite ||
      (most_turns(unit, loop) >= 0 && (!has_other_exits(loop) || nested_turns(unit, loop) <= GRACE_TURNS)))
    return false;
  if (loop->spins)
    return unit->body->effects & EFFECT_FAULTS;
  return faults_keep_going(unit, loop, loop->is_counted) ||
         (loop->follows_fault && (!loop->is_counted || has_other_exits(loop)));
}
