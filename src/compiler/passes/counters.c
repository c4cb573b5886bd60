// Gives a loop its counter: the variable that its test reads, if each turn ends by stepping it by the same
// amount.
#include "compiler/analyse/loops.h"
#include "compiler/passes/passes.h"

typedef struct {
  Inst *loop, *place;
  Operator op;
  Inst *step;
} Counter;

// An int and a uint add alike.
static Inst *without_sign_change(Inst *inst) {
  bool changes_sign = inst->kind == OP_CONVERT && type_is_integer(inst->type) &&
                      type_is_integer(inst->operands[0]->type) &&
                      inst->operands[0]->type->size == inst->type->size;
  return changes_sign ? inst->operands[0] : inst;
}

static bool is_load_of(const Inst *inst, const Inst *place) {
  return inst->kind == OP_LOAD && inst->operands[0] == place;
}

static bool ends_turn(const Counter *counter, const Inst *store) {
  const Inst *inst = store->next;
  for (; inst && OP_INFO[inst->kind].class != CLASS_CONTROL; inst = inst->next)
    if (inst->count > 0 && inst->operands[0] == counter->place)
      return false;
  return inst ? inst->kind == OP_CONTINUE && loop_around(inst) == counter->loop
              : store->block->owner == counter->loop;
}

static bool is_step(Counter *counter, const Inst *store) {
  Inst *next = without_sign_change(store->operands[1]);
  if (next->kind != OP_BINARY || !type_is_integer(next->type) || !ends_turn(counter, store))
    return false;
  Inst *step = next->operands[1];
  int64_t amount;
  // The counter's own arithmetic is GLSL's, so it must need no rule of enki's.
  bool is_plain = next->op == OPERATOR_ADD || next->op == OPERATOR_SUBTRACT ||
                  (next->type == counter->place->type && next->op != OPERATOR_REMAINDER &&
                   is_integer_constant(step, &amount) && amount > 0 && amount < 32);
  if (!is_plain || !is_load_of(without_sign_change(next->operands[0]), counter->place) ||
      !lies_within(without_sign_change(next->operands[0]), counter->loop) ||
      lies_within(step, counter->loop) ||
      (counter->step && (step != counter->step || next->op != counter->op)))
    return false;
  counter->op = next->op;
  counter->step = step;
  return true;
}

static bool counts(Counter *counter) {
  const Block *body = counter->loop->inner[0];
  int unstepped = !ends_in_exit(body); // ways to the next turn
  FOR_EACH_WITHIN (inst, body) {
    unstepped += inst->kind == OP_CONTINUE && loop_around(inst) == counter->loop;
    for (uint32_t i = 0; inst->kind != OP_LOAD && i < inst->count; i++)
      if (inst->operands[i] == counter->place && (inst->kind != OP_STORE || !is_step(counter, inst)))
        return false;
    unstepped -= inst->kind == OP_STORE && inst->operands[0] == counter->place;
  }
  return counter->step && unstepped == 0;
}

static Inst *take_counter(Builder *b, Inst *inst, void *data) {
  const Counter *counter = data;
  (void)b;
  if (inst->count == 0 || inst->operands[0] != counter->place)
    return inst;
  return inst->kind == OP_LOAD ? counter->loop : NULL;
}

static void install(Unit *unit, Counter *counter) {
  Inst *loop = counter->loop;
  Builder before = builder_before(unit, loop);
  loop->type = counter->place->type;
  loop->op = counter->op;
  loop->count = 2;
  loop->operands = NEW_ARRAY(unit->c, Inst *, 2);
  loop->operands[0] = build_load(&before, counter->place);
  loop->operands[1] = build_convert(&before, counter->step, loop->type);
  rewrite_block(unit, loop->inner[0], take_counter, counter);
  // Whatever follows the loop may still read the variable.
  Builder first = builder_before(unit, loop->inner[0]->first);
  build_store(&first, counter->place, loop);
}

static void find_counter(Unit *unit, Inst *loop) {
  enum { MOST_TRIED = 4 };
  int tried = 0;
  for (const Inst *inst = loop->inner[0]->first; inst && !inst->inner[0]; inst = inst->next) {
    const Inst *test = inst->kind == OP_WHILE ? inst->operands[0] : NULL;
    for (uint32_t i = 0; test && test->kind == OP_BINARY && operator_compares(test->op) && i < 2; i++) {
      Inst *place = test->operands[i]->kind == OP_LOAD ? test->operands[i]->operands[0] : NULL;
      if (!place || place->kind != OP_VARIABLE || place->variable->storage != STORAGE_LOCAL ||
          !type_is_wide_integer(place->type) || ++tried > MOST_TRIED)
        continue;
      Counter counter = {.loop = loop, .place = place};
      if (counts(&counter)) {
        install(unit, &counter);
        return;
      }
    }
  }
}

void find_counters(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      if (inst->kind == OP_LOOP && !inst->type)
        find_counter(unit, inst);
}
