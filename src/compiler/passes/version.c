// Gives a loop a second copy, without the checks that one test before it can settle: those of indices that
// move by a fixed stride for each step of its counters, or that are its cursors. A cell that has faulted, or
// whose indices would leave their arrays, takes the first copy, so it meets the same fault in the same turn.
#include "compiler/analyse/affine.h"
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/cursors.h"
#include "compiler/analyse/effects.h"
#include "compiler/analyse/loops.h"
#include "compiler/passes/passes.h"
#include "compiler/support/support.h"

enum {
  HEAVIEST_COPIED = 600,
  HEAVIEST_COPIED_FOR_ITS_GUARD = 120,
  FEWEST_TURNS = 3,      // with fewer, the test costs more than the checks
  MOST_NESTED_COPIES = 4 // each adds a level of control flow
};

// The loop that is being copied.
typedef struct {
  Builder b; // before it
  Inst *loop;
  Inst *holds;      // all that its unchecked copy assumes
  InstList counted; // the loops whose `note` is their span
} Nest;

// 1 for a loop that counts up, and -1 for one that counts down, if that is all settled before the nest.
static int direction_of(const Inst *loop, const Inst *nest, LoopBound *bound) {
  if (!steps_evenly(loop, nest) || !find_bound(loop, bound) || bound->bound->type->size > 4 ||
      !is_from_outside(bound->bound, nest))
    return 0;
  if (bound->op != OPERATOR_NOT_EQUAL)
    return bound->op == OPERATOR_LESS || bound->op == OPERATOR_LESS_EQUAL ? 1 : -1;
  return !equals_integer(loop->operands[1], 1) ? 0 : loop->op == OPERATOR_ADD ? 1 : -1;
}

static bool counts_to_bound(const Inst *loop, const Inst *nest) {
  return direction_of(loop, nest, &(LoopBound){0}) != 0;
}

static void assume(Nest *nest, Inst *condition) {
  nest->holds = build_binary(&nest->b, OPERATOR_AND, nest->holds, condition);
}

// How far a value can get from its start and still pass its test, given that the step after that does not
// wrap.
static Inst *distance_to(Nest *nest, Inst *start, LoopBound bound, int direction, Inst *step) {
  Builder *b = &nest->b;
  bool is_signed = start->type == TYPE_INT;
  int64_t edge = direction > 0 ? (is_signed ? INT32_MAX : UINT32_MAX) : is_signed ? -(int64_t)INT32_MIN : 0;
  // All mirrored if it counts down.
  Inst *first = build_with(b, OPERATOR_MULTIPLY, build_convert(b, start, TYPE_INT64), direction);
  Inst *last = build_with(b, OPERATOR_MULTIPLY, build_convert(b, bound.bound, TYPE_INT64), direction);
  last = build_with(b, OPERATOR_SUBTRACT, last,
                    bound.op != OPERATOR_LESS_EQUAL && bound.op != OPERATOR_GREATER_EQUAL);
  assume(nest, build_with(b, OPERATOR_LESS_EQUAL,
                          build_binary(b, OPERATOR_ADD, last, build_convert(b, step, TYPE_INT64)), edge));
  return build_binary(b, OPERATOR_SUBTRACT, last, first);
}

// How far a loop's counter moves from its start, given that it goes the way of its test.
static Inst *span_of(Nest *nest, Inst *loop) {
  for (uint32_t i = 0; i < nest->counted.count; i++)
    if (nest->counted.items[i] == loop)
      return loop->note;
  Builder *b = &nest->b;
  LoopBound bound;
  int direction = direction_of(loop, nest->loop, &bound);
  Inst *step = build_with(b, OPERATOR_MULTIPLY, build_convert(b, loop->operands[1], TYPE_INT),
                          loop->op == OPERATOR_ADD ? direction : -direction);
  assume(nest, build_with(b, OPERATOR_GREATER, step, 0));
  Inst *distance = distance_to(nest, loop->operands[0], bound, direction, step);
  if (bound.op == OPERATOR_NOT_EQUAL)
    assume(nest, build_with(b, OPERATOR_GREATER_EQUAL, distance, -1));
  PUSH(b->unit->c, nest->counted, loop);
  return loop->note = call_common(b, "loops", "span_of", INSTS(distance, step));
}

// A check before a loop's test also runs in the turn that fails it, one step further.
static bool follows(const Inst *check, const Inst *test) {
  while (check->block != test->block)
    check = check->block->owner;
  while (check && check != test)
    check = check->previous;
  return check;
}

static bool can_settle(const Nest *nest, const Inst *check) {
  if (check->kind != OP_CHECK || !is_from_outside(check->operands[1], nest->loop) ||
      (check->operands[0]->kind == OP_CONSTANT && check->operands[1]->kind == OP_CONSTANT))
    return false;
  Cursor cursor;
  if (!is_affine(check->operands[0], nest->loop, counts_to_bound))
    return find_cursor(nest->loop, check->operands[0], &cursor) && follows(check, cursor.bound.test);
  for (const Inst *owner = check; owner != nest->loop;) {
    owner = owner->block->owner;
    LoopBound bound;
    if (owner->kind == OP_LOOP && find_bound(owner, &bound) && !follows(check, bound.test))
      return false;
  }
  return true;
}

static Inst *room_for_cursor(Nest *nest, Inst *check, const Cursor *cursor) {
  Builder *b = &nest->b;
  Inst *index = check->operands[0], *start = build_load(b, cursor->value->operands[0]);
  Inst *first = index == cursor->value ? start : build_binary(b, index->op, start, index->operands[1]);
  Inst *distance =
      distance_to(nest, start, cursor->bound, cursor->direction, build_integer(b, TYPE_INT64, cursor->reach));
  Inst *span = call_common(b, "loops", "span_of", INSTS(distance, build_integer(b, TYPE_INT, 1)));
  Inst *room =
      call_common(b, "loops", "room_at", INSTS(build_convert(b, first, TYPE_INT), check->operands[1]));
  return call_common(b, "loops", "room_after",
                     INSTS(room, build_integer(b, TYPE_INT, cursor->direction), span));
}

static Inst *room_for_counters(Nest *nest, Inst *check) {
  Builder *b = &nest->b;
  Inst *room = call_common(b, "loops", "room_at",
                           INSTS(build_affine(b, check->operands[0], nest->loop, NULL), check->operands[1]));
  for (Inst *owner = check; owner != nest->loop;) {
    owner = owner->block->owner;
    int direction = owner->kind == OP_LOOP ? direction_of(owner, nest->loop, &(LoopBound){0}) : 0;
    Inst *stride = direction ? build_affine(b, check->operands[0], nest->loop, owner) : NULL;
    if (!stride || equals_integer(stride, 0))
      continue;
    stride = build_with(b, OPERATOR_MULTIPLY, stride, direction);
    room = call_common(b, "loops", "room_after", INSTS(room, stride, span_of(nest, owner)));
  }
  return room;
}

static void settle(Nest *nest, Inst *check) {
  Cursor cursor;
  Inst *room = find_cursor(nest->loop, check->operands[0], &cursor) ? room_for_cursor(nest, check, &cursor)
                                                                    : room_for_counters(nest, check);
  assume(nest, call_common(&nest->b, "loops", "has_room", 1, &room));
}

static bool is_brief(Unit *unit, const Inst *loop) {
  FOR_EACH_WITHIN (inst, loop->inner[0])
    if (inst->kind == OP_LOOP)
      return false;
  int64_t turns = most_turns(unit, loop);
  return turns >= 0 && turns < FEWEST_TURNS;
}

static bool copy_loop(Unit *unit, Inst *loop) {
  double weight = weight_of(unit, loop);
  if (weight > HEAVIEST_COPIED || loop->spins || loop->effects & (EFFECT_WAITS | EFFECT_ASKS_LANES) ||
      is_brief(unit, loop))
    return false;
  Nest nest = {.b = builder_before(unit, loop), .loop = loop};
  InstList settled = {0};
  FOR_EACH_WITHIN (inst, loop->inner[0])
    if (can_settle(&nest, inst))
      PUSH(unit->c, settled, inst);
  bool is_counted = counts_to_bound(loop, loop);
  bool loses_guard = needs_guard(unit, loop) && !faults_keep_going(unit, loop, is_counted);
  // See passes/strips.c.
  bool gains_bound = loop->turn_weight > 0 && is_counted && !loop->is_counted && !loop->holds_polls &&
                     !steps_onto_bound(loop) && !unit->device->is_cpu;
  if (settled.count == 0 && !((loses_guard || gains_bound) && weight <= HEAVIEST_COPIED_FOR_ITS_GUARD))
    return false;

  Builder *b = &nest.b;
  nest.holds = loop->follows_fault ? call_common(b, "fault", "is_cell_clean", 0, NULL) : build_bool(b, true);
  if (is_counted)
    span_of(&nest, loop);
  for (uint32_t i = 0; i < settled.count; i++)
    settle(&nest, settled.items[i]);
  // A subgroup that took both copies would run one after the other.
  if (unit->device->features[FEATURE_SUBGROUP_VOTE] && nest.holds->kind != OP_CONSTANT)
    nest.holds = build_builtin(b, "subgroupAll", TYPE_BOOL, 1, &nest.holds);
  Inst *branch = build(b, OP_IF, NULL, 1, &nest.holds);
  Builder checked = builder_inside(unit, branch, 1);
  clone_inst(&(Cloner){.unit = unit}, &checked, loop);
  remove_inst(loop);
  insert_inst(branch->inner[0], NULL, loop);

  loop->starts_clean = true;
  for (uint32_t i = 0; i < nest.counted.count; i++)
    nest.counted.items[i]->is_counted = true;
  for (uint32_t i = 0; i < settled.count; i++) {
    settled.items[i]->replacement = build_bool(b, true);
    remove_inst(settled.items[i]);
  }
  fold_conditions(unit, loop->inner[0]);
  return true;
}

static void version_block(Unit *unit, const Block *block, uint32_t levels_left) {
  for (Inst *inst = block->first, *next; inst && levels_left > 0; inst = next) {
    next = inst->next;
    bool is_copied = inst->kind == OP_LOOP && copy_loop(unit, inst);
    for (int i = 0; i < count_blocks(inst); i++)
      version_block(unit, inst->inner[i], levels_left - is_copied);
  }
}

void version_loops(Unit *unit) {
  uint32_t cap = unit->device->quirks.nesting_cap;
  if (cap > 0 && 2 * unit->extent.depth >= cap)
    return;
  find_effects(unit);
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    version_block(unit, functions.items[i]->body, MOST_NESTED_COPIES);
}
