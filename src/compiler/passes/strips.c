// A loop that counts to a bound gets a nearer bound for each strip. Its turns then cost nothing more, and a
// driver can still unroll them. Any other loop counts its turns.
#include "compiler/passes/strips.h"

#include "compiler/analyse/dependence.h"
#include "compiler/analyse/loops.h"
#include "model/interval.h"

static bool rises(const Inst *loop, const LoopBound *bound) {
  return bound->op == OPERATOR_NOT_EQUAL ? loop->op == OPERATOR_ADD
                                         : bound->op == OPERATOR_LESS || bound->op == OPERATOR_LESS_EQUAL;
}

// The start of a turn runs again where one strip gives way to the next.
static bool can_repeat_up_to(const Inst *test, const Inst *loop) {
  for (const Inst *inst = test; inst; inst = inst->previous)
    if (!is_pure(inst) && !loads_own_variable(inst) && inst->kind != OP_WHILE &&
        !(inst->kind == OP_STORE && inst->operands[1] == loop && inst->operands[0]->kind == OP_VARIABLE))
      return false;
  return true;
}

static Inst *build_extreme(Builder *b, bool is_least, Inst *first, Inst *second) {
  return build_builtin(b, is_least ? "min" : "max", first->type, INSTS(first, second));
}

// How far the counter moves in a strip.
static Inst *span_of(Builder *b, const Inst *loop, bool is_rising, uint32_t turns) {
  const int64_t longest_step = (1 << 30) / turns;
  Inst *step = loop->operands[1];
  step = is_rising == (loop->op == OPERATOR_ADD) ? step : build_unary(b, OPERATOR_NEGATE, step);
  int64_t known;
  if (!is_integer_constant(step, &known) || known > longest_step)
    step = build_extreme(b, true, step, build_integer(b, loop->type, longest_step));
  return build_with(b, OPERATOR_MULTIPLY, step, turns);
}

// It lies in the range of both the counter's type and the bound's.
static Inst *nearer_bound(Builder *b, const Inst *loop, const LoopBound *bound, uint32_t turns) {
  const Type *own = loop->type, *other = bound->bound->type;
  Interval mine = interval_of_type(own), bounds = interval_of_type(other);
  Inst *low = build_integer(b, own, mine.low > bounds.low ? mine.low : bounds.low);
  Inst *high = build_integer(b, own, mine.high < bounds.high ? mine.high : bounds.high);
  bool up = rises(loop, bound);
  Inst *span = span_of(b, loop, up, turns);
  Inst *last_start = build_binary(b, up ? OPERATOR_SUBTRACT : OPERATOR_ADD, up ? high : low, span);
  Inst *end = build_binary(b, up ? OPERATOR_ADD : OPERATOR_SUBTRACT,
                           build_extreme(b, up, loop->operands[0], last_start), span);
  if (own != other)
    end = build_convert(b, build_extreme(b, !up, end, up ? low : high), other);
  return build_extreme(b, up, end, bound->bound);
}

// Each of these two ends the loop with its strip, and gives whether that is how it has ended. `reached` holds
// the counter as the last turn began.

static Inst *bring_nearer(Builder *after, Inst *loop, const LoopBound *bound, Inst *reached, uint32_t turns) {
  Builder before = builder_before(after->unit, loop),
          testing = builder_before(after->unit, (Inst *)bound->test);
  Inst *end = nearer_bound(&before, loop, bound, turns);
  Inst *is_within = build_binary(&testing, bound->op, loop, end);
  is_within->proved = bound->test->operands[0]->proved;
  bound->test->operands[0] = is_within;
  Inst *last = build_load(after, reached);
  Inst *is_past = build_unary(after, OPERATOR_NOT, build_binary(after, bound->op, last, end));
  return build_binary(after, OPERATOR_AND, is_past, build_binary(after, bound->op, last, bound->bound));
}

static Inst *count_turns(Builder *after, Inst *loop, Builder *first, uint32_t turns) {
  Builder before = builder_before(after->unit, loop);
  Inst *left = build_temporary(&before, build_integer(&before, TYPE_INT, turns));
  Inst *fewer = build_with(first, OPERATOR_SUBTRACT, build_load(first, left), 1);
  build_store(first, left, fewer);
  build(first, OP_WHILE, NULL, INSTS(build_with(first, OPERATOR_GREATER_EQUAL, fewer, 0)));
  return build_with(after, OPERATOR_LESS, build_load(after, left), 0);
}

Builder run_in_strips(Unit *unit, Inst *loop, uint32_t turns) {
  LoopBound bound;
  bool has_bound = find_bound(loop, &bound) && (loop->is_counted || steps_onto_bound(loop)) &&
                   can_repeat_up_to(bound.test, loop);
  Builder before = builder_before(unit, loop), first = builder_before(unit, loop->inner[0]->first);
  Inst *reached = loop->type ? build_temporary(&before, loop->operands[0]) : NULL;
  Inst *outer = build(&before, OP_LOOP, NULL, 0, NULL);
  // With this, NVIDIA's driver unrolls the inner loop as far as it would by itself. That is worth 1.5x for a
  // long one, and costs 15% for the short rows of a sparse matrix.
  if (has_bound && !(dependence_of(bound.bound) & DEPENDS_ON_CELL))
    outer->control = CONTROL_DONT_UNROLL;
  Builder after = builder_inside(unit, outer, 0);
  if (reached) {
    loop->operands[0] = build_load(&after, reached);
    build_store(&first, reached, loop);
  }
  remove_inst(loop);
  insert_inst(after.block, NULL, loop);
  Inst *is_spent = has_bound ? bring_nearer(&after, loop, &bound, reached, turns)
                             : count_turns(&after, loop, &first, turns);
  build(&after, OP_WHILE, NULL, 1, &is_spent);
  return after;
}
