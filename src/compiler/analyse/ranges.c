// What integers can be, at each place where they are used: from their types, the arithmetic that made them, the
// loops that count them and the conditions that lead there. A check that has passed shows nothing, because a
// cell runs on after a fault.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/loops.h"
#include "compiler/ir/walk.h"

#include "base/numbers.h"

// For 64-bit types, the ends of int64_t stand for "no bound".
typedef struct {
  int64_t low, high;
  const Inst *below; // a value that it is less than, or NULL
} Range;

typedef struct {
  Range *range, before;
} Undo;

typedef struct {
  Unit *unit;
  uint32_t mark; // of the instructions whose `note` is their range
  LIST(Undo) undo;
} Ranges;

static int64_t least(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static Range whole(const Type *type) {
  if (type->number == NUMBER_BOOL)
    return (Range){0, 1, NULL};
  bool is_signed = type->number == NUMBER_SIGNED;
  int64_t high = type->size == 8 ? INT64_MAX : ((int64_t)1 << (8 * type->size - is_signed)) - 1;
  return (Range){is_signed ? -high - 1 : 0, high, NULL};
}

static bool is_bounded(Range range) {
  return range.low > INT64_MIN && range.high < INT64_MAX;
}

static bool fits(Range range, const Type *type) {
  return is_bounded(range) && range.low >= whole(type).low && range.high <= whole(type).high;
}

static Range fact_range(Unit *unit, const Inst *fact) {
  const Signature *signature = unit->signature;
  int64_t cells = signature->tile[0] ? (int64_t)signature->tile[0] * signature->tile[1] * signature->tile[2]
                                     : unit->device->max_threads;
  int64_t side = signature->tile[0] ? signature->tile[fact->position % 3] : cells;
  switch (fact->op) {
  case FACT_POSITION: // outside the space, which only a tile goes, these two can wrap
    return signature->tiled ? whole(TYPE_INT)
                            : (Range){0, INT32_MAX - 1, fact_inst(unit, FACT_SIZE, fact->position, TYPE_INT)};
  case FACT_INDEX:
    return signature->tiled ? whole(TYPE_INT) : (Range){0, INT32_MAX - 1, NULL};
  case FACT_SIZE:
  case FACT_TILE_COUNTS:
    return (Range){1, INT32_MAX, NULL};
  case FACT_TILE_SIZE:
    return (Range){1, side, NULL};
  case FACT_CELL:
    return (Range){0, side - 1, NULL};
  case FACT_CELL_INDEX:
    return (Range){0, cells - 1, NULL};
  case FACT_TILE:
  case FACT_TILE_INDEX:
    return (Range){0, INT32_MAX, NULL};
  case FACT_SUBGROUP: // a kernel that gets another size of subgroup runs no cell
    return (Range){0, (cells - 1) / unit->device->subgroup_size, NULL};
  case FACT_SUBGROUP_LANE:
    return unit->device->has_steady_subgroups ? (Range){0, unit->device->subgroup_size - 1, NULL}
                                              : whole(fact->type);
  default:
    return whole(fact->type);
  }
}

static Range *range_at(Ranges *r, Inst *inst) {
  if (inst->mark != r->mark) {
    Range *range = inst->note = NEW(r->unit->c, Range);
    inst->mark = r->mark;
    *range = whole(inst->type);
    int64_t value;
    if (is_integer_constant(inst, &value) && value >= range->low)
      range->low = range->high = value;
    else if (inst->kind == OP_LENGTH)
      range->low = 0;
    else if (inst->kind == OP_FACT)
      *range = fact_range(r->unit, inst);
  }
  return inst->note;
}

static Range range_of(Ranges *r, Inst *inst) {
  return *range_at(r, inst);
}

// The value that a conversion kept.
static const Inst *plain(Ranges *r, const Inst *inst) {
  while (inst->kind == OP_CONVERT && type_is_integer(inst->operands[0]->type) &&
         fits(range_of(r, inst->operands[0]), inst->type))
    inst = inst->operands[0];
  return inst;
}

static Range product(Range a, Range b) {
  Range result = {INT64_MAX, INT64_MIN, NULL};
  for (int i = 0; i < 4; i++) {
    int64_t corner;
    if (__builtin_mul_overflow(i & 1 ? a.low : a.high, i & 2 ? b.low : b.high, &corner))
      return whole(TYPE_INT64);
    result = (Range){least(result.low, corner), greatest(result.high, corner), NULL};
  }
  return result;
}

static Range sum(Range a, Range b) {
  Range result = {.below = b.high <= 0 ? a.below : a.high <= 0 ? b.below : NULL};
  bool overflows =
      __builtin_add_overflow(a.low, b.low, &result.low) || __builtin_add_overflow(a.high, b.high, &result.high);
  return overflows ? whole(TYPE_INT64) : result;
}

// As if nothing wrapped.
static Range binary_range(Ranges *r, const Inst *inst) {
  Range a = range_of(r, inst->operands[0]), b = range_of(r, inst->operands[1]);
  bool is_natural = a.low >= 0 && b.low >= 0;
  if (inst->op == OPERATOR_BIT_AND && (a.low >= 0 || b.low >= 0))
    return (Range){0, least(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX), NULL};
  if (inst->op == OPERATOR_REMAINDER && b.low >= 0 && b.high < INT64_MAX) // dividing by zero gives zero
    return (Range){a.low >= 0 ? 0 : least(0, 1 - b.high), greatest(0, b.high - 1),
                   b.low > 0 ? plain(r, inst->operands[1]) : NULL};
  if (!is_bounded(a) || !is_bounded(b))
    return whole(TYPE_INT64);
  switch (inst->op) {
  case OPERATOR_ADD:
    return sum(a, b);
  case OPERATOR_SUBTRACT: {
    Range difference = sum(a, (Range){-b.high, -b.low, NULL});
    difference.below = b.low > 0 && !difference.below ? plain(r, inst->operands[0]) : difference.below;
    return difference;
  }
  case OPERATOR_MULTIPLY:
    return product(a, b);
  case OPERATOR_DIVIDE:
    return is_natural && b.low > 0 ? (Range){a.low / b.high, a.high / b.low, a.below} : whole(TYPE_INT64);
  case OPERATOR_SHIFT_LEFT:
    return b.low >= 0 && b.high < 32 ? product(a, (Range){(int64_t)1 << b.low, (int64_t)1 << b.high, NULL})
                                     : whole(TYPE_INT64);
  case OPERATOR_SHIFT_RIGHT:
    return a.low >= 0 ? (Range){0, a.high >> least(greatest(b.low, 0), 63), a.below} : whole(TYPE_INT64);
  case OPERATOR_BIT_OR:
  case OPERATOR_BIT_XOR:
    return is_natural ? (Range){0, (int64_t)(((uint64_t)2 << log2_down(a.high | b.high)) - 1), NULL}
                      : whole(TYPE_INT64);
  default:
    return whole(TYPE_INT64);
  }
}

static Range lesser(Range a, Range b) {
  return (Range){least(a.low, b.low), least(a.high, b.high), b.below ? b.below : a.below};
}

static Range greater(Range a, Range b) {
  return (Range){greatest(a.low, b.low), greatest(a.high, b.high), a.below == b.below ? a.below : NULL};
}

static Range builtin_range(Ranges *r, const Inst *inst) {
  if (is_builtin(inst, "bitCount"))
    return (Range){0, 64, NULL};
  if (!is_builtin(inst, "min") && !is_builtin(inst, "max") && !is_builtin(inst, "clamp"))
    return whole(TYPE_INT64);
  Range a = range_of(r, inst->operands[0]), b = range_of(r, inst->operands[1]);
  if (inst->count == 2)
    return is_builtin(inst, "min") ? lesser(a, b) : greater(a, b);
  // GLSL leaves it undefined if the ends cross.
  Range top = range_of(r, inst->operands[2]);
  return b.high <= top.low ? lesser(greater(a, b), top) : whole(TYPE_INT64);
}

// A counter stays on one side of its start, unless it can wrap before its test stops it.
static Range counter_range(Ranges *r, Inst *loop) {
  Range start = range_of(r, loop->operands[0]), step = range_of(r, loop->operands[1]), all = whole(loop->type);
  if (loop->op == OPERATOR_SHIFT_RIGHT || loop->op == OPERATOR_DIVIDE)
    return start.low >= 0 ? (Range){0, start.high, start.below} : all;
  LoopBound bound;
  if ((loop->op != OPERATOR_ADD && loop->op != OPERATOR_SUBTRACT) || !find_bound(loop, &bound) ||
      !is_bounded(step))
    return all;
  Range end = range_of(r, bound.bound);
  step = loop->op == OPERATOR_ADD ? step : (Range){-step.high, -step.low, NULL};
  if (step.low >= 0 && (bound.op == OPERATOR_LESS || bound.op == OPERATOR_LESS_EQUAL) && is_bounded(end)) {
    int64_t last = end.high - (bound.op == OPERATOR_LESS);
    return last <= all.high - step.high ? (Range){start.low, greatest(start.high, last + step.high), NULL} : all;
  }
  if (step.high <= 0 && (bound.op == OPERATOR_GREATER || bound.op == OPERATOR_GREATER_EQUAL) && is_bounded(end)) {
    int64_t last = end.low + (bound.op == OPERATOR_GREATER);
    return last >= all.low - step.low ? (Range){least(start.low, last + step.low), start.high, start.below} : all;
  }
  return all;
}

static Range made_range(Ranges *r, Inst *inst) {
  switch (inst->kind) {
  case OP_BINARY:
    return binary_range(r, inst);
  case OP_CONVERT:
    return inst->operands[0]->type->number == NUMBER_FLOAT ? whole(inst->type) : range_of(r, inst->operands[0]);
  case OP_SELECT: {
    Range a = range_of(r, inst->operands[1]), b = range_of(r, inst->operands[2]);
    return (Range){least(a.low, b.low), greatest(a.high, b.high), a.below == b.below ? a.below : NULL};
  }
  case OP_BUILTIN:
    return builtin_range(r, inst);
  case OP_LOOP:
    return counter_range(r, inst);
  default:
    return whole(inst->type);
  }
}

static void narrow(Ranges *r, Inst *inst, Range by) {
  if (inst->kind == OP_CONSTANT)
    return;
  Range *range = range_at(r, inst);
  Range narrowed = {greatest(range->low, by.low), least(range->high, by.high), by.below ? by.below : range->below};
  if (narrowed.low > narrowed.high) // nothing gets here
    return;
  PUSH(r->unit->c, r->undo, ((Undo){range, *range}));
  *range = narrowed;
}

static void assume_less(Ranges *r, Inst *left, Inst *right, bool or_equal) {
  Range a = range_of(r, left), b = range_of(r, right);
  int64_t high = b.high == INT64_MAX || b.high == INT64_MIN ? INT64_MAX : b.high - !or_equal;
  int64_t low = a.low == INT64_MIN || a.low == INT64_MAX ? INT64_MIN : a.low + !or_equal;
  narrow(r, left, (Range){INT64_MIN, high, or_equal ? b.below : plain(r, right)});
  narrow(r, right, (Range){low, INT64_MAX, NULL});
}

static bool compares_integers(const Inst *inst) {
  return inst->kind == OP_BINARY && operator_compares(inst->op) && type_is_integer(inst->operands[0]->type) &&
         type_is_integer(inst->operands[1]->type);
}

static void assume(Ranges *r, Inst *condition, bool holds, int depth) {
  enum { DEEPEST = 6 };
  if (depth > DEEPEST)
    return;
  if (condition->kind == OP_UNARY || is_binary(condition, holds ? OPERATOR_AND : OPERATOR_OR))
    for (uint32_t i = 0; i < condition->count; i++)
      assume(r, condition->operands[i], holds != (condition->kind == OP_UNARY), depth + 1);
  if (!compares_integers(condition))
    return;
  Operator op = holds ? condition->op : operator_negated(condition->op);
  Inst *left = condition->operands[0], *right = condition->operands[1];
  if (op == OPERATOR_LESS || op == OPERATOR_LESS_EQUAL || op == OPERATOR_EQUAL)
    assume_less(r, left, right, op != OPERATOR_LESS);
  if (op == OPERATOR_GREATER || op == OPERATOR_GREATER_EQUAL || op == OPERATOR_EQUAL)
    assume_less(r, right, left, op != OPERATOR_GREATER);
  if (op == OPERATOR_NOT_EQUAL && equals_integer(right, 0) && range_of(r, left).low == 0)
    narrow(r, left, (Range){1, INT64_MAX, NULL});
}

static bool is_less(Ranges *r, Inst *left, Inst *right) {
  Range a = range_of(r, left);
  return a.high < range_of(r, right).low || a.below == plain(r, right);
}

// 1 or 0 if the comparison is settled, and otherwise -1.
static int settle(Ranges *r, const Inst *inst) {
  Inst *left = inst->operands[0], *right = inst->operands[1];
  Range a = range_of(r, left), b = range_of(r, right);
  bool is_below = is_less(r, left, right), is_above = is_less(r, right, left);
  bool is_at_most = is_below || (a.high <= b.low && a.high < INT64_MAX);
  bool is_at_least = is_above || (b.high <= a.low && b.high < INT64_MAX);
  bool is_flipped = inst->op == OPERATOR_GREATER_EQUAL || inst->op == OPERATOR_LESS_EQUAL || inst->op == OPERATOR_EQUAL;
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
    if (type_is_integer(integer->type) && range_of(r, integer).low >= -(1 << 24) && range_of(r, integer).high <= 1 << 24)
      inst->proved |= PROVED_PLAIN;
    return;
  }
  Range a = range_of(r, left), b = range_of(r, right);
  if (a.low >= 0 && b.low >= 0)
    inst->proved |= PROVED_NATURAL;
  if (operator_shifts(inst->op) ? b.low >= 0 && b.high < 8 * left->type->size : b.low > 0 || b.high < -1)
    inst->proved |= PROVED_PLAIN;
}

static bool ends_in_exit(const Block *block) {
  return block->last && block->last->kind >= OP_BREAK;
}

// The constant that an instruction surely gives, or NULL.
static Inst *known_result(Ranges *r, Inst *inst) {
  Builder b = builder_before(r->unit, inst);
  if (inst->kind == OP_CHECK && range_of(r, inst->operands[0]).low >= 0 &&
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
      *range_at(r, inst) = fits(made, inst->type) ? made : whole(inst->type);
    }
    Inst *branch = inst->kind == OP_IF ? inst->operands[0] : NULL;
    for (int i = 0; i < 2 && inst->inner[i]; i++)
      walk(r, inst->inner[i], branch, i == 0);
    if (inst->kind == OP_WHILE)
      assume(r, inst->operands[0], true, 0);
    else if (branch && ends_in_exit(inst->inner[0]) != ends_in_exit(inst->inner[1]))
      assume(r, branch, ends_in_exit(inst->inner[1]), 0);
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
