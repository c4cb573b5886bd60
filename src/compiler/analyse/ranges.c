// What integers can be in any call, at each place where they are used: from their types, the arithmetic that
// made them, the loops that count them and the conditions that lead there. A check that has passed shows
// nothing, because a cell runs on after a fault.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/loops.h"
#include "compiler/ir/walk.h"

#include <math.h>

typedef struct {
  Interval interval;
  const Inst *below;    // a value that it is less than, or NULL
  const Inst *at_least; // one that it is not less than, likewise
} Range;

typedef struct {
  Range *range, before;
} Undo;

typedef struct {
  Unit *unit;
  uint32_t mark; // of the instructions whose `note` is their range
  LIST(Undo) undo;
} Ranges;

static Interval fact_interval(const Unit *unit, const Inst *fact) {
  const Signature *signature = unit->signature;
  int64_t cells =
      signature->tile[0]
          ? (int64_t)fmin((double)signature->tile[0] * signature->tile[1] * signature->tile[2], INT32_MAX)
          : unit->device->max_threads;
  int64_t side = signature->tile[0] ? signature->tile[fact->position % 3] : cells;
  switch (fact->op) {
  case FACT_POSITION: // outside the space, where only a tile goes, these two can wrap
  case FACT_INDEX:
    return signature->tiled ? interval_of_type(TYPE_INT) : (Interval){0, INT32_MAX - 1};
  case FACT_SIZE:
  case FACT_TILE_COUNTS:
    return (Interval){1, INT32_MAX};
  case FACT_TILE_SIZE:
    return (Interval){1, side};
  case FACT_CELL:
    return (Interval){0, side - 1};
  case FACT_CELL_INDEX:
    return (Interval){0, cells - 1};
  case FACT_TILE:
  case FACT_TILE_INDEX:
    return (Interval){0, INT32_MAX};
  case FACT_SUBGROUP: // a kernel that gets another size of subgroup runs no cell
    return (Interval){0, (cells - 1) / unit->device->subgroup_size};
  case FACT_SUBGROUP_LANE:
    return (Interval){0, unit->device->has_steady_subgroups ? unit->device->subgroup_size - 1 : INT32_MAX};
  default:
    return interval_of_type(fact->type);
  }
}

static Range *range_at(Ranges *r, Inst *inst) {
  if (inst->mark == r->mark)
    return inst->note;
  Range *range = inst->note = NEW(r->unit->c, Range);
  inst->mark = r->mark;
  range->interval = inst->kind == OP_FACT ? fact_interval(r->unit, inst) : interval_of_type(inst->type);
  int64_t value;
  if (is_integer_constant(inst, &value) && value >= range->interval.low)
    range->interval = (Interval){value, value};
  if (inst->kind == OP_LENGTH)
    range->interval.low = 0;
  return range;
}

static Interval interval_of(Ranges *r, Inst *inst) {
  return range_at(r, inst)->interval;
}

// The value that a conversion kept.
static const Inst *plain(Ranges *r, const Inst *inst) {
  while (inst->kind == OP_CONVERT && type_is_integer(inst->operands[0]->type) &&
         interval_fits(interval_of(r, inst->operands[0]), inst->type))
    inst = inst->operands[0];
  return inst;
}

// What the result is less than, if it does not wrap.
static const Inst *binary_below(Ranges *r, const Inst *inst) {
  Range a = *range_at(r, inst->operands[0]), b = *range_at(r, inst->operands[1]);
  switch (inst->op) {
  case OPERATOR_ADD:
    return b.interval.high <= 0 ? a.below : a.interval.high <= 0 ? b.below : NULL;
  case OPERATOR_SUBTRACT:
    return b.interval.low < 0 ? NULL : a.below || b.interval.low == 0 ? a.below : plain(r, inst->operands[0]);
  case OPERATOR_REMAINDER:
    return b.interval.low > 0 ? plain(r, inst->operands[1]) : NULL;
  case OPERATOR_DIVIDE:
  case OPERATOR_SHIFT_RIGHT:
    return a.interval.low >= 0 ? a.below : NULL;
  default:
    return NULL;
  }
}

static Interval binary_interval(Ranges *r, const Inst *inst) {
  Range a = *range_at(r, inst->operands[0]);
  Interval result = interval_binary(inst->op, a.interval, interval_of(r, inst->operands[1]));
  if (inst->op == OPERATOR_SUBTRACT && a.at_least == plain(r, inst->operands[1]) && result.low < 0 &&
      result.high >= 0)
    result.low = 0;
  return result;
}

static Range builtin_range(Ranges *r, const Inst *inst) {
  if (is_builtin(inst, "bitCount"))
    return (Range){.interval = {0, 64}};
  if (!is_builtin(inst, "min") && !is_builtin(inst, "max") && !is_builtin(inst, "clamp"))
    return (Range){.interval = interval_of_type(inst->type)};
  Range a = *range_at(r, inst->operands[0]), b = *range_at(r, inst->operands[1]);
  if (is_builtin(inst, "min"))
    return (Range){interval_min(a.interval, b.interval), b.below ? b.below : a.below, NULL};
  if (is_builtin(inst, "max"))
    return (Range){interval_max(a.interval, b.interval), a.below == b.below ? a.below : NULL, NULL};
  Range top = *range_at(r, inst->operands[2]);
  return (Range){interval_clamp(a.interval, b.interval, top.interval), top.below, NULL};
}

static Range counter_range(Ranges *r, Inst *loop) {
  LoopBound bound;
  Range start = *range_at(r, loop->operands[0]);
  if (!find_bound(loop, &bound))
    return (Range){.interval = interval_of_type(loop->type)};
  Interval step = interval_of(r, loop->operands[1]);
  Interval all =
      interval_counted(loop->type, start.interval, loop->op, step, bound.op, interval_of(r, bound.bound));
  bool descends = all.low > interval_of_type(loop->type).low || all.high < interval_of_type(loop->type).high;
  descends &= loop->op == OPERATOR_SUBTRACT ? step.low >= 0 : loop->op != OPERATOR_ADD || step.high <= 0;
  return (Range){all, descends ? start.below : NULL, NULL};
}

static Range made_range(Ranges *r, Inst *inst) {
  switch (inst->kind) {
  case OP_BINARY:
    return (Range){binary_interval(r, inst), binary_below(r, inst), NULL};
  case OP_CONVERT:
    return *range_at(r, inst->operands[0]->type->number == NUMBER_FLOAT ? inst : inst->operands[0]);
  case OP_SELECT: {
    Range a = *range_at(r, inst->operands[1]), b = *range_at(r, inst->operands[2]);
    return (Range){interval_either(a.interval, b.interval), a.below == b.below ? a.below : NULL, NULL};
  }
  case OP_BUILTIN:
    return builtin_range(r, inst);
  case OP_LOOP:
    return counter_range(r, inst);
  default:
    return *range_at(r, inst);
  }
}

static void narrow(Ranges *r, Inst *inst, Operator op, Inst *other) {
  if (inst->kind == OP_CONSTANT)
    return;
  Range *range = range_at(r, inst), by = *range_at(r, other);
  PUSH(r->unit->c, r->undo, ((Undo){range, *range}));
  range->interval = interval_given(range->interval, op, by.interval);
  if (op == OPERATOR_GREATER || op == OPERATOR_GREATER_EQUAL)
    range->at_least = plain(r, other);
  if (op == OPERATOR_LESS || ((op == OPERATOR_LESS_EQUAL || op == OPERATOR_EQUAL) && by.below))
    range->below = op == OPERATOR_LESS ? plain(r, other) : by.below;
}

static bool compares_integers(const Inst *inst) {
  return inst->kind == OP_BINARY && operator_compares(inst->op) && type_is_integer(inst->operands[0]->type) &&
         type_is_integer(inst->operands[1]->type);
}

static void assume(Ranges *r, Inst *condition, bool holds, int depth) {
  enum { DEEPEST = 6 };
  bool is_not = condition->kind == OP_UNARY;
  if (depth < DEEPEST && (is_not || is_binary(condition, holds ? OPERATOR_AND : OPERATOR_OR)))
    for (uint32_t i = 0; i < condition->count; i++)
      assume(r, condition->operands[i], holds != is_not, depth + 1);
  if (!compares_integers(condition))
    return;
  Operator op = holds ? condition->op : operator_negated(condition->op);
  narrow(r, condition->operands[0], op, condition->operands[1]);
  narrow(r, condition->operands[1], operator_mirrored(op), condition->operands[0]);
}

static bool is_less(Ranges *r, Inst *left, Inst *right) {
  return interval_of(r, left).high < interval_of(r, right).low || range_at(r, left)->below == plain(r, right);
}

// 1 or 0 if the comparison is settled, and otherwise -1.
static int settle(Ranges *r, const Inst *inst) {
  Inst *left = inst->operands[0], *right = inst->operands[1];
  Interval a = interval_of(r, left), b = interval_of(r, right);
  bool is_below = is_less(r, left, right), is_above = is_less(r, right, left);
  bool is_at_most = is_below || (a.high <= b.low && a.high < INT64_MAX);
  bool is_at_least = is_above || (b.high <= a.low && b.high < INT64_MAX);
  bool is_flipped =
      inst->op == OPERATOR_GREATER_EQUAL || inst->op == OPERATOR_LESS_EQUAL || inst->op == OPERATOR_EQUAL;
  Operator op = is_flipped ? operator_negated(inst->op) : inst->op;
  if (op == OPERATOR_LESS ? is_below : op == OPERATOR_GREATER ? is_above : is_below || is_above)
    return !is_flipped;
  return (op == OPERATOR_LESS ? is_at_least : op == OPERATOR_GREATER && is_at_most) ? is_flipped : -1;
}

static void prove(Ranges *r, Inst *inst) {
  Inst *left = inst->operands[0], *right = inst->operands[1];
  if (!type_is_integer(left->type) || !type_is_integer(right->type)) {
    // A float holds an integer of up to 24 bits, so converting loses nothing.
    Inst *integer = type_is_integer(left->type) ? left : right;
    if (type_is_integer(integer->type) && interval_of(r, integer).low >= -(1 << 24) &&
        interval_of(r, integer).high <= 1 << 24)
      inst->proved |= PROVED_PLAIN;
    return;
  }
  Interval a = interval_of(r, left), b = interval_of(r, right);
  if (a.low >= 0 && b.low >= 0)
    inst->proved |= PROVED_NATURAL;
  if (operator_shifts(inst->op) ? b.low >= 0 && b.high < 8 * left->type->size : b.low > 0 || b.high < -1)
    inst->proved |= PROVED_PLAIN;
}

// The constant that an instruction surely gives, or NULL.
static Inst *known_result(Ranges *r, Inst *inst) {
  Builder b = builder_before(r->unit, inst);
  if (inst->kind == OP_CHECK && interval_of(r, inst->operands[0]).low >= 0 &&
      is_less(r, inst->operands[0], inst->operands[1]))
    return build_bool(&b, true);
  int answer = compares_integers(inst) ? settle(r, inst) : -1;
  // A loop's test stays, for others to find its bound by.
  bool is_test = inst->next && inst->next->kind == OP_WHILE;
  return answer < 0 || is_test ? NULL : build_bool(&b, answer);
}

static void walk(Ranges *r, Block *block, Inst *condition, bool holds) {
  uint32_t kept = r->undo.count;
  if (condition)
    assume(r, condition, holds, 0);
  for (Inst *inst = block->first, *next; inst; inst = next) {
    next = inst->next;
    update_operands(inst);
    inst->replacement = known_result(r, inst);
    if (inst->replacement) {
      remove_inst(inst);
      continue;
    }
    if (inst->kind == OP_BINARY)
      prove(r, inst);
    if (inst->type && type_is_integer(inst->type) && !is_place(inst)) {
      Range made = made_range(r, inst);
      if (interval_fits(made.interval, inst->type))
        *range_at(r, inst) = made;
    }
    for (int i = 0; i < count_blocks(inst); i++)
      walk(r, inst->inner[i], inst->kind == OP_IF ? inst->operands[0] : NULL, i == 0);
    if (leaves_condition(inst, &holds))
      assume(r, inst->operands[0], holds, 0);
  }
  while (r->undo.count > kept) {
    Undo undo = r->undo.items[--r->undo.count];
    *undo.range = undo.before;
  }
}

void apply_ranges(Unit *unit) {
  FunctionList functions = user_functions(unit);
  Ranges r = {.unit = unit, .mark = new_mark(unit)};
  for (uint32_t i = 0; i < functions.count; i++)
    walk(&r, functions.items[i]->body, NULL, true);
}
