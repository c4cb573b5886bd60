// Has each long loop look for enki.cancel, about once in POLL_WEIGHT instructions.
//
// Most loops count that down in each turn. An innermost one that counts to a bound runs in strips instead,
// and looks between them: its turns stay as they were, so a driver can still unroll them.
#include "compiler/analyse/effects.h"
#include "compiler/analyse/loops.h"
#include "compiler/passes/passes.h"
#include "compiler/support/support.h"
#include "model/records.h"

enum {
  FEWEST_STRIP_TURNS = 16,
  LEVELS_ADDED = 12 // of control flow, by a strip and by the copies of passes/version.c
};

static Support *support_for(Unit *unit, const Inst *loop) {
  Support **support = (Support **)made_once(unit, "polls %d", loop->stops_together);
  if (!*support) {
    *support = open_support(unit, "polls");
    bind_flag(*support, "IS_TILE", loop->stops_together);
    bind_flag(*support, "HAS_SPARE_SHARED", unit->has_spare_shared);
    add_to_hook(*support, HOOK_START, "start");
  }
  return *support;
}

static Inst *may_go_on(Builder *b, const Inst *loop) {
  return call_support(b, support_for(b->unit, loop), "may_go_on",
                      INSTS(build_integer(b, TYPE_INT, loop->turn_weight)));
}

// The start of a turn runs again where one strip gives way to the next.
static bool can_repeat_up_to(const Inst *test, const Inst *loop) {
  for (const Inst *inst = test->previous; inst; inst = inst->previous)
    if (!is_pure(inst) && !loads_own_variable(inst) && inst->kind != OP_WHILE &&
        !(inst->kind == OP_STORE && inst->operands[1] == loop && inst->operands[0]->kind == OP_VARIABLE))
      return false;
  return true;
}

static bool is_rising(const Inst *loop, Operator test) {
  return test == OPERATOR_NOT_EQUAL ? loop->op == OPERATOR_ADD
                                    : test == OPERATOR_LESS || test == OPERATOR_LESS_EQUAL;
}

// The farthest that a value of this type can go.
static int64_t edge_of(const Type *type, bool rises) {
  return rises ? interval_of_type(type).high : interval_of_type(type).low;
}

// Each strip must end, so the counter may neither stand still nor wrap.
static bool reaches_bound(const Inst *loop, const LoopBound *bound) {
  const Type *own = loop->type, *other = bound->bound->type;
  if (loop->is_counted)
    return true;
  if (!equals_integer(loop->operands[1], 1) || (own != other && other->size > 4))
    return false;
  return bound->op == OPERATOR_LESS ? loop->op == OPERATOR_ADD && edge_of(other, true) <= edge_of(own, true)
                                    : bound->op == OPERATOR_GREATER && loop->op == OPERATOR_SUBTRACT &&
                                          edge_of(other, false) >= edge_of(own, false);
}

static bool can_strip(const Unit *unit, const Inst *loop, LoopBound *bound) {
  const GpuQuirks *quirks = &unit->device->quirks;
  return quirks->loop_cap == 0 &&
         (quirks->nesting_cap == 0 || unit->extent.depth + LEVELS_ADDED < quirks->nesting_cap) &&
         !loop->holds_polls && !(loop->effects & (EFFECT_WAITS | EFFECT_ASKS_LANES)) &&
         POLL_WEIGHT / loop->turn_weight >= FEWEST_STRIP_TURNS && find_bound(loop, bound) &&
         reaches_bound(loop, bound) && can_repeat_up_to(bound->test, loop);
}

// The bound of the strip that starts at `from`.
static Inst *strip_bound(Builder *b, const Inst *loop, const LoopBound *bound, Inst *from) {
  const Type *distances = type_integer(NUMBER_UNSIGNED, loop->type->size);
  uint32_t turns = POLL_WEIGHT / loop->turn_weight;
  bool rises = is_rising(loop, bound->op);
  Inst *step = build_convert(b, loop->operands[1], distances);
  step = rises == (loop->op == OPERATOR_ADD) ? step : build_unary(b, OPERATOR_NEGATE, step);
  Inst *longest = build_integer(b, distances, INT32_MAX / turns);
  step = build_select(b, build_binary(b, OPERATOR_LESS, step, longest), step, longest);
  Inst *span = build_with(b, OPERATOR_MULTIPLY, step, turns);
  Inst *first = build_convert(b, from, distances), *last = build_convert(b, bound->bound, distances);
  Inst *left = build_binary(b, OPERATOR_SUBTRACT, rises ? last : first, rises ? first : last);
  Inst *is_far = build_binary(b, OPERATOR_AND, build_binary(b, bound->op, from, bound->bound),
                              build_binary(b, OPERATOR_GREATER, left, span));
  Inst *near =
      build_convert(b, build_binary(b, rises ? OPERATOR_ADD : OPERATOR_SUBTRACT, first, span), loop->type);
  const Type *type = bound->bound->type;
  Inst *end = build_convert(b, near, type);
  // The counter may start outside the range of the bound's type.
  if (type != loop->type)
    end = build_select(b, build_binary(b, OPERATOR_EQUAL, end, near), end,
                       build_integer(b, type, edge_of(type, !rises)));
  return build_select(b, is_far, end, bound->bound);
}

static void strip(Unit *unit, Inst *loop, const LoopBound *bound) {
  Support *support = support_for(unit, loop);
  Builder before = builder_before(unit, loop);
  Inst *reached = build_temporary(&before, loop->operands[0]);
  Inst *strips = build(&before, OP_LOOP, NULL, 0, NULL);
  Builder b = builder_inside(unit, strips, 0);
  if (unit->device->is_cpu)
    build(&b, OP_WHILE, NULL, INSTS(call_support(&b, support, "has_fuel", 0, NULL)));
  loop->operands[0] = build_load(&b, reached);
  Inst *end = strip_bound(&b, loop, bound, loop->operands[0]);
  remove_inst(loop);
  insert_inst(b.block, NULL, loop);

  Builder first = builder_before(unit, loop->inner[0]->first),
          testing = builder_before(unit, (Inst *)bound->test);
  build_store(&first, reached, loop);
  Inst *is_within = build_binary(&testing, bound->op, loop, end);
  is_within->proved = bound->test->operands[0]->proved;
  bound->test->operands[0] = is_within;

  // Any other exit leaves the counter short of the strip's end.
  Inst *last = build_load(&b, reached);
  Inst *is_spent = build_unary(&b, OPERATOR_NOT, build_binary(&b, bound->op, last, end));
  build(&b, OP_WHILE, NULL,
        INSTS(build_binary(&b, OPERATOR_AND, is_spent, build_binary(&b, bound->op, last, bound->bound))));
  build(&b, OP_WHILE, NULL, INSTS(call_support(&b, support, "refuel", 0, NULL)));
}

// A loop that passes/barriers.c has flattened ends with the tile's vote on whether any cell goes on.
static void poll_before_vote(Unit *unit, const Inst *loop) {
  Inst *vote = loop->inner[0]->last->operands[0];
  Builder b = builder_before(unit, vote);
  vote->operands[0] = build_binary(&b, OPERATOR_AND, vote->operands[0], may_go_on(&b, loop));
}

static void poll_in(Unit *unit, Inst *loop) {
  LoopBound bound;
  if (loop->is_finite) {
    poll_before_vote(unit, loop);
  } else if (can_strip(unit, loop, &bound)) {
    strip(unit, loop, &bound);
  } else {
    Builder first = {unit, loop->inner[0], loop->inner[0]->first, loop->at};
    build(&first, OP_WHILE, NULL, INSTS(may_go_on(&first, loop)));
  }
}

void poll_long_loops(Unit *unit) {
  if (!unit->signature->polls || unit->shape->phase != PHASE_CELLS)
    return;
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      if (inst->turn_weight > 0)
        poll_in(unit, inst);
}
