// Writes down how the indices and the divisors that are still checked follow from a call, and the lengths of
// loops: see model/proof.h.
// A value is followed anew under the conditions of each place that uses it, so `if (x > 0)` narrows `y * w +
// x` too.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/analyse/effects.h"
#include "compiler/analyse/loops.h"
#include "compiler/ir/walk.h"
#include "model/records.h"

enum { MOST_CONDITIONS = 32, DEEPEST_VALUE = 40, MOST_VISITS = 20000 };

// A comparison of integers that holds, in every component; and those before it.
typedef struct Given Given;
struct Given {
  const Given *outer;
  uint32_t count;
  Operator op;
  Inst *sides[2];
};

typedef struct {
  Unit *unit;
  LIST(Step) steps;
  Table by_content, by_value;
  uint32_t claims;
  int depth, visits;
} Writer;

static uint16_t add_step(Writer *w, Step step) {
  uint16_t **number = (uint16_t **)slot_of(w->unit->c, &w->by_content, &step, sizeof step);
  if (!*number) {
    *number = NEW(w->unit->c, uint16_t);
    **number = (uint16_t)w->steps.count;
    PUSH(w->unit->c, w->steps, step);
  }
  return **number;
}

static uint16_t between(Writer *w, int64_t low, int64_t high) {
  return add_step(w, (Step){.kind = STEP_CONSTANT, .interval = {low, high}});
}

static uint16_t any_of(Writer *w, const Type *scalar) {
  return between(w, interval_of_type(scalar).low, interval_of_type(scalar).high);
}

static bool is_open(const Writer *w, uint16_t number) {
  const Step *step = &w->steps.items[number];
  return step->kind == STEP_CONSTANT && step->interval.high >= INT32_MAX &&
         step->interval.low < step->interval.high;
}

static uint16_t input(Writer *w, Input input, uint32_t which) {
  return add_step(w, (Step){.kind = STEP_INPUT, .input = input, .which = (uint8_t)which});
}

static uint16_t combined(Writer *w, StepKind kind, Operator op, const Type *scalar, uint16_t a, uint16_t b) {
  bool needs_both = kind == STEP_EITHER || kind == STEP_CONVERT ||
                    (kind == STEP_BINARY && op != OPERATOR_REMAINDER && op != OPERATOR_BIT_AND &&
                     op != OPERATOR_SHIFT_RIGHT && op != OPERATOR_DIVIDE);
  if (needs_both && (is_open(w, a) || is_open(w, b)))
    return any_of(w, scalar);
  return add_step(w, (Step){.kind = kind, .op = op, .type = scalar, .operands = {a, b}});
}

static uint16_t binary(Writer *w, Operator op, uint16_t a, uint16_t b) {
  return combined(w, STEP_BINARY, op, TYPE_INT, a, b);
}

static uint16_t below(Writer *w, uint16_t end) {
  return combined(w, STEP_GIVEN, OPERATOR_LESS, TYPE_INT, between(w, 0, INT64_MAX), end);
}

static const Given *add_given(Writer *w, const Given *given, Operator op, Inst *left, Inst *right) {
  uint32_t count = given ? given->count : 0;
  if (count == MOST_CONDITIONS)
    return given;
  Given *added = NEW(w->unit->c, Given);
  *added = (Given){given, count + 1, op, {left, right}};
  return added;
}

static const Given *assume(Writer *w, const Given *given, Inst *condition, bool holds, int depth) {
  enum { DEEPEST = 12 };
  bool is_not = condition->kind == OP_UNARY;
  if (depth < DEEPEST && (is_not || is_binary(condition, holds ? OPERATOR_AND : OPERATOR_OR) ||
                          is_builtin(condition, holds ? "all" : "any")))
    for (uint32_t i = 0; i < condition->count && ++w->visits < MOST_VISITS; i++)
      given = assume(w, given, condition->operands[i], holds != is_not, depth + 1);
  for (uint32_t axis = 0; holds && condition->kind == OP_FACT && axis < 3; axis++)
    if (condition->position >> axis & 1) // the only fact that is a bool is in_bounds
      given = add_given(w, given, OPERATOR_LESS, fact_inst(w->unit, FACT_POSITION, axis, TYPE_INT),
                        fact_inst(w->unit, FACT_SIZE, axis, TYPE_INT));
  if (condition->kind != OP_BINARY || !operator_compares(condition->op) ||
      !type_has_integers(condition->operands[0]->type) || !type_has_integers(condition->operands[1]->type))
    return given;
  return add_given(w, given, holds ? condition->op : operator_negated(condition->op), condition->operands[0],
                   condition->operands[1]);
}

static uint16_t value_step(Writer *w, Inst *inst, uint32_t component, const Given *given);

static uint16_t fact_step(Writer *w, const Inst *fact, const Given *given) {
  Unit *unit = w->unit;
  uint32_t axis = fact->position;
  switch (fact->op) {
  case FACT_POSITION:
    return combined(w, STEP_CONVERT, 0, TYPE_INT,
                    below(w, input(w, unit->signature->whole_tiles ? INPUT_COVERED : INPUT_SIZE, axis)), 0);
  case FACT_SIZE:
    return input(w, INPUT_SIZE, axis);
  case FACT_TILE_SIZE:
    return input(w, INPUT_TILE, axis);
  case FACT_CELL:
    return below(w, input(w, INPUT_TILE, axis));
  case FACT_TILE:
    return binary(w, OPERATOR_DIVIDE, below(w, input(w, INPUT_COVERED, axis)), input(w, INPUT_TILE, axis));
  case FACT_CELL_INDEX:
    return below(w, binary(w, OPERATOR_MULTIPLY,
                           binary(w, OPERATOR_MULTIPLY, input(w, INPUT_TILE, 0), input(w, INPUT_TILE, 1)),
                           input(w, INPUT_TILE, 2)));
  case FACT_INDEX: {
    uint16_t index = value_step(w, fact_inst(unit, FACT_POSITION, 2, TYPE_INT), 0, given);
    for (axis = 2; axis-- > 0;)
      index = binary(w, OPERATOR_ADD, binary(w, OPERATOR_MULTIPLY, index, input(w, INPUT_SIZE, axis)),
                     value_step(w, fact_inst(unit, FACT_POSITION, axis, TYPE_INT), 0, given));
    return index;
  }
  default:
    return any_of(w, fact->type);
  }
}

// A uniform, or a part of one.
static uint16_t uniform_step(Writer *w, const Inst *inst, uint32_t component) {
  const Type *scalar = type_component(inst->type);
  uint32_t offset = component * scalar->size;
  for (; inst->kind == OP_EXTRACT; inst = inst->operands[0])
    offset += type_part_offset(inst->operands[0]->type, inst->position);
  int64_t position;
  for (inst = inst->kind == OP_LOAD ? inst->operands[0] : inst;
       inst->kind == OP_PART && inst->count == 2 && is_integer_constant(inst->operands[1], &position);
       inst = inst->operands[0])
    offset += type_part_offset(inst->operands[0]->type, (uint32_t)position);
  for (uint32_t i = 0; i < w->unit->signature->parameter_count; i++) {
    const Resource *resource = w->unit->resources.items[i];
    if ((resource->received == inst || resource->memory->place == inst) &&
        resource->parameter->mode == MODE_UNIFORM)
      return add_step(w, (Step){.kind = STEP_INPUT,
                                .input = INPUT_UNIFORM,
                                .which = (uint8_t)i,
                                .type = scalar,
                                .offset = resource->parameter->offset + offset});
  }
  return any_of(w, scalar);
}

static uint16_t operand_step(Writer *w, const Inst *inst, uint32_t operand, uint32_t component,
                             const Given *given) {
  Inst *own = inst->operands[operand];
  return value_step(w, own, own->type->shape == SHAPE_VECTOR ? component : 0, given);
}

static uint16_t builtin_step(Writer *w, const Inst *inst, uint32_t component, const Given *given) {
  Step step = {.kind = is_builtin(inst, "min")   ? STEP_MIN
                       : is_builtin(inst, "max") ? STEP_MAX
                                                 : STEP_CLAMP,
               .type = type_component(inst->type)};
  if (step.kind == STEP_CLAMP && !is_builtin(inst, "clamp"))
    return any_of(w, step.type);
  for (uint32_t i = 0; i < inst->count; i++)
    step.operands[i] = operand_step(w, inst, i, component, given);
  return add_step(w, step);
}

static uint16_t counter_step(Writer *w, const Inst *loop, const Given *given) {
  LoopBound bound;
  if (!find_bound(loop, &bound))
    return any_of(w, loop->type);
  Step step = {.kind = STEP_COUNTER, .type = loop->type, .op = loop->op, .test = bound.op};
  for (uint32_t i = 0; i < 3; i++)
    step.operands[i] = value_step(w, i < 2 ? loop->operands[i] : bound.bound, 0, given);
  return is_open(w, step.operands[0]) ? any_of(w, loop->type) : add_step(w, step);
}

static uint16_t made_step(Writer *w, Inst *inst, uint32_t component, const Given *given) {
  const Type *scalar = type_component(inst->type);
  Inst *first = first_operand(inst);
  uint16_t operands[2] = {0};
  switch (inst->kind) {
  case OP_CONSTANT: {
    int64_t value =
        (inst->type->count ? constant_part(w->unit->c, inst->constant, component) : inst->constant)
            ->number.integer;
    return value < interval_of_type(scalar).low ? any_of(w, scalar) : between(w, value, value);
  }
  case OP_FACT:
    return fact_step(w, inst, given);
  case OP_LENGTH:
    return add_step(w, (Step){.kind = STEP_INPUT,
                              .input = INPUT_LENGTH,
                              .which = (uint8_t)inst->variable->resource->number,
                              .offset = inst->position});
  case OP_CONSTRUCT:
    return value_step(w, inst->operands[component], 0, given);
  case OP_EXTRACT:
    return first->type->shape == SHAPE_VECTOR ? value_step(w, first, inst->position, given)
                                              : uniform_step(w, inst, component);
  case OP_PARAMETER:
  case OP_LOAD:
    return uniform_step(w, inst, component);
  case OP_CONVERT:
    if (!type_has_integers(first->type))
      return first->type->number == NUMBER_BOOL ? between(w, 0, 1) : any_of(w, scalar);
    return combined(w, STEP_CONVERT, 0, scalar, value_step(w, first, component, given), 0);
  case OP_UNARY:
    return inst->op == OPERATOR_NEGATE ? combined(w, STEP_BINARY, OPERATOR_SUBTRACT, scalar, 0,
                                                  value_step(w, first, component, given))
                                       : any_of(w, scalar);
  case OP_BINARY:
    for (uint32_t i = 0; i < 2; i++)
      operands[i] = operand_step(w, inst, i, component, given);
    return combined(w, STEP_BINARY, inst->op, scalar, operands[0], operands[1]);
  case OP_SELECT:
    for (uint32_t i = 0; i < 2; i++)
      operands[i] = operand_step(w, inst, 1 + i, component,
                                 first->type == TYPE_BOOL ? assume(w, given, first, i == 0, 0) : given);
    return combined(w, STEP_EITHER, 0, scalar, operands[0], operands[1]);
  case OP_BUILTIN:
    return builtin_step(w, inst, component, given);
  case OP_LOOP:
    return counter_step(w, inst, given);
  default:
    return any_of(w, scalar);
  }
}

// The conditions apply in the order in which they were met, so `x != 0` can trim what `x >= 0` left.
static uint16_t narrowed(Writer *w, uint16_t step, const Inst *inst, uint32_t component, const Given *given) {
  if (!given)
    return step;
  step = narrowed(w, step, inst, component, given->outer);
  for (int side = 0; side < 2; side++)
    if (given->sides[side] == inst)
      step =
          combined(w, STEP_GIVEN, side ? operator_mirrored(given->op) : given->op, type_component(inst->type),
                   step, value_step(w, given->sides[!side], component, given->outer));
  return step;
}

static uint16_t value_step(Writer *w, Inst *inst, uint32_t component, const Given *given) {
  if (++w->visits >= MOST_VISITS || w->depth == DEEPEST_VALUE || w->steps.count > UINT16_MAX / 2)
    return any_of(w, type_component(inst->type));
  const uint64_t key[] = {(uint64_t)inst->id << 2 | component, (uintptr_t)given};
  const uint16_t *known = table_find(&w->by_value, key, sizeof key);
  if (known)
    return *known;
  uint16_t *step = NEW(w->unit->c, uint16_t);
  w->depth++;
  *step = made_step(w, inst, component, given);
  *step = inst->kind == OP_CONSTANT ? *step : narrowed(w, *step, inst, component, given);
  w->depth--;
  *slot_of(w->unit->c, &w->by_value, key, sizeof key) = step;
  return *step;
}

static bool has_room(const Writer *w) {
  return w->claims < MOST_CLAIMS && w->steps.count < MOST_STEPS;
}

static void claim_steps(Writer *w, Inst *inst, StepKind kind, uint16_t a, uint16_t b) {
  if (is_open(w, a) || is_open(w, b) || !has_room(w))
    return;
  add_step(w, (Step){.kind = kind, .which = (uint8_t)w->claims, .operands = {a, b}});
  inst->claim = (uint8_t)++w->claims;
}

static void add_claim(Writer *w, Inst *inst, StepKind kind, Inst *first, Inst *second, const Given *given) {
  if (!has_room(w) || !type_is_integer(second->type))
    return;
  uint16_t a = first ? value_step(w, first, 0, given) : 0;
  claim_steps(w, inst, kind, a, value_step(w, second, 0, given));
}

// As `if (i >= n) return;` has. With such a test settled, the barriers after it may need no check.
static void claim_guard(Writer *w, Inst *test) {
  bool is_mirrored = test->op == OPERATOR_GREATER || test->op == OPERATOR_LESS_EQUAL;
  Inst *index = test->operands[is_mirrored], *end = test->operands[!is_mirrored];
  if (type_is_integer(index->type) && dependence_of(index) & DEPENDS_ON_CELL && !dependence_of(end) &&
      test->op != OPERATOR_EQUAL && test->op != OPERATOR_NOT_EQUAL)
    add_claim(w, test, STEP_INDEXES, index, end, NULL);
}

static void claim_guards(Writer *w, Inst *condition, int depth) {
  enum { DEEPEST = 4 };
  if (condition->kind == OP_BINARY && operator_compares(condition->op) && !condition->claim)
    claim_guard(w, condition);
  else if (depth < DEEPEST && (condition->kind == OP_UNARY || is_binary(condition, OPERATOR_AND) ||
                               is_binary(condition, OPERATOR_OR)))
    for (uint32_t i = 0; i < condition->count; i++)
      claim_guards(w, condition->operands[i], depth + 1);
}

static void write_block(Writer *w, const Block *block, const Given *given) {
  for (Inst *inst = block->first; inst; inst = inst->next) {
    Inst *first = first_operand(inst);
    if (inst->kind == OP_CHECK)
      add_claim(w, inst, STEP_INDEXES, first, inst->operands[1], given);
    else if (inst->kind == OP_BINARY && operator_divides(inst->op) &&
             inst->proved != (PROVED_PLAIN | PROVED_NATURAL))
      add_claim(w, inst, STEP_DIVIDES, first, inst->operands[1], given);
    else if (inst->kind == OP_ASSERT && is_binary(first, OPERATOR_NOT_EQUAL) &&
             equals_integer(first->operands[1], 0))
      add_claim(w, inst, STEP_DIVIDES, NULL, first->operands[0], given);
    else if (inst->kind == OP_IF && w->unit->checks_barriers && inst->effects & (EFFECT_WAITS | EFFECT_EXITS))
      claim_guards(w, first, 0);
    for (int i = 0; i < count_blocks(inst); i++)
      write_block(w, inst->inner[i], inst->kind == OP_IF ? assume(w, given, first, i == 0, 0) : given);
    bool holds;
    if (leaves_condition(inst, &holds))
      given = assume(w, given, first, holds, 0);
  }
}

static uint16_t turns_step(Writer *w, Inst *loop, uint16_t each_turn) {
  bool adds =
      loop->type && (loop->op == OPERATOR_ADD || loop->op == OPERATOR_SUBTRACT) && loop->type->size >= 4;
  uint16_t values = adds ? value_step(w, loop, 0, NULL) : 0;
  if (!adds || is_open(w, values))
    return between(w, 0, INT32_MAX);
  return add_step(w, (Step){.kind = STEP_TURNS,
                            .operands = {values, each_turn, value_step(w, loop->operands[1], 0, NULL)}});
}

static uint16_t total_step(Writer *w, uint16_t a, uint16_t b) {
  return a == 0 || is_open(w, b)   ? b
         : b == 0 || is_open(w, a) ? a
                                   : add_step(w, (Step){.kind = STEP_TOTAL, .operands = {a, b}});
}

// What the long loops within a block run in all, or step 0 if it has none. Each gets a claim that it is short
// enough not to look for enki.cancel.
static uint16_t claim_short_loops(Writer *w, const Block *block, bool is_outermost) {
  uint16_t total = 0;
  for (Inst *inst = block->first; inst; inst = inst->next) {
    bool is_loop = inst->kind == OP_LOOP;
    uint16_t own =
        (callee_of(inst) && inst->function->stint.polls) || !has_room(w) ? between(w, 0, INT32_MAX) : 0;
    for (int i = 0; i < count_blocks(inst) && !is_open(w, own); i++)
      own = total_step(w, own, claim_short_loops(w, inst->inner[i], is_outermost && !is_loop));
    if (is_loop && (own || inst->turn_weight) && !is_open(w, own)) {
      int64_t most = is_outermost ? HEAVIEST_UNPOLLED : POLL_WEIGHT;
      own = turns_step(
          w, inst,
          total_step(w, own, between(w, 0, inst->turn_weight < POLL_WEIGHT ? inst->turn_weight : most)));
      claim_steps(w, inst, STEP_INDEXES, own, between(w, most, most));
    }
    total = total_step(w, total, own);
  }
  return total;
}

// Step 0 if the block makes none.
static uint16_t updates_step(Writer *w, const Block *block) {
  uint16_t in_loops = 0;
  double others = 0;
  for (Inst *inst = block->first; inst && w->steps.count < MOST_STEPS; inst = inst->next) {
    others += (inst->kind == OP_ATOMIC || inst->kind == OP_PUSH) +
              (callee_of(inst) ? inst->function->extent.updates : 0);
    for (int i = 0; i < count_blocks(inst); i++) {
      uint16_t inner = updates_step(w, inst->inner[i]);
      inner = inner && inst->kind == OP_LOOP ? turns_step(w, inst, inner) : inner;
      in_loops = total_step(w, in_loops, inner);
    }
  }
  uint16_t rest = between(w, 0, others < INT32_MAX ? (int64_t)others : INT32_MAX);
  return total_step(w, in_loops, rest);
}

// A ledger is sized for the updates that a call can make.
static uint16_t write_updates(Writer *w) {
  const Signature *signature = w->unit->signature;
  bool has_ledger = false;
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    has_ledger |= signature->parameters[i].ledger_offset > 0;
  uint16_t updates = has_ledger && signature->updates == INT32_MAX ? updates_step(w, w->unit->body->body) : 0;
  return w->steps.count < MOST_STEPS ? updates : 0;
}

// Keeps the steps that `updates` or some claim needs.
static Formula needed_steps(Writer *w, uint16_t updates) {
  Compilation *c = w->unit->c;
  uint16_t *numbers = NEW_ARRAY(c, uint16_t, w->steps.count);
  numbers[updates] = updates > 0;
  for (uint32_t i = w->steps.count; i-- > 0;) {
    const Step *step = &w->steps.items[i];
    numbers[i] |= step->kind >= STEP_INDEXES;
    for (int operand = 0; numbers[i] && operand < 3; operand++)
      numbers[step->operands[operand]] = 1;
  }
  Step *steps = w->steps.items;
  uint16_t count = 0;
  for (uint32_t i = 0; i < w->steps.count; i++) {
    if (!numbers[i])
      continue;
    steps[count] = steps[i];
    numbers[i] = count;
    for (int operand = 0; operand < 3; operand++)
      steps[count].operands[operand] = numbers[steps[count].operands[operand]];
    count++;
  }
  return (Formula){count, steps, numbers[updates]};
}

void write_formula(Unit *unit) {
  Writer w = {.unit = unit};
  between(&w, 0, 0); // step 0, which an operand that is not given means
  FunctionList functions = user_functions(unit);
  for (uint32_t i = functions.count; i-- > 0;)
    write_block(&w, functions.items[i]->body, NULL);
  uint16_t updates = write_updates(&w);
  // A CPU's parts are sized for loops that stop at once.
  bool spares_polls = unit->signature->polls && !unit->device->is_cpu && unit->device->quirks.loop_cap == 0;
  for (uint32_t i = functions.count; spares_polls && i-- > 0;)
    claim_short_loops(&w, functions.items[i]->body, functions.items[i] == unit->body);
  unit->signature->formula = needed_steps(&w, updates);
}
