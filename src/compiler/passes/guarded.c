// Finds `if (x > best.load()) best.fetch_max(x)`. It means the plain fetch_max, so its load is no obstacle to
// combining. The guard stays for the plans that do not combine, where it saves writes.
#include "compiler/analyse/effects.h"
#include "compiler/passes/passes.h"

enum { DEEPEST = 8 };

// A check that leads nowhere is not one that the guard has made too.
static bool reads_only(const Inst *inst) {
  return is_pure(inst) || is_place(inst) || (inst->kind == OP_CHECK && inst->uses > 0) ||
         (inst->kind == OP_LOAD && is_read_only(root_of(inst->operands[0])));
}

// A branch may compute again what another has.
static bool are_same(const Inst *a, const Inst *b, int depth) {
  if (a == b)
    return true;
  if (depth == DEEPEST || !a->block || !reads_only(a) || a->kind != b->kind || a->type != b->type ||
      a->count != b->count || a->op != b->op || a->position != b->position ||
      (a->kind == OP_BUILTIN && a->builtin != b->builtin))
    return false;
  // The third operand of a PART is its check.
  for (uint32_t i = 0; i < a->count && !(a->kind == OP_PART && i == 2); i++)
    if (!are_same(a->operands[i], b->operands[i], depth + 1))
      return false;
  return true;
}

// The right side of an `&&` that is evaluated under a branch, if this is its result.
static Inst *right_of_and(const Inst *load) {
  const Inst *branch = load->previous, *place = load->operands[0];
  if (!loads_own_variable(load) || place->uses != 3 || place->variable->is_parameter ||
      place->variable->storage != STORAGE_LOCAL || !branch || branch->kind != OP_IF)
    return NULL;
  for (int i = 0; i < 2; i++) {
    const Inst *last = branch->inner[i]->last;
    if (!last || last->kind != OP_STORE || last->operands[0] != place)
      return NULL;
  }
  return equals_integer(branch->inner[1]->last->operands[1], 0) ? branch->inner[0]->last->operands[1] : NULL;
}

// fetch_max replaces a stored NaN, and -0 by +0, so the guard must let those through.
static void guard_only_what_loses(Unit *unit, Inst *test, Inst *value, Inst *load, Family family) {
  Builder b = builder_before(unit, test);
  test->operands[0] = build_binary(&b, family == FAMILY_MAX ? OPERATOR_LESS : OPERATOR_GREATER, value, load);
  test->kind = OP_UNARY;
  test->op = OPERATOR_NOT;
  test->count = 1;
}

static void find_guard(Unit *unit, const Inst *update, Inst *condition, int depth) {
  if (!condition || condition->uses != 1 || depth == DEEPEST)
    return;
  if (condition->kind == OP_LOAD)
    find_guard(unit, update, right_of_and(condition), depth + 1);
  for (int side = 0; condition->kind == OP_BINARY && side < 2; side++) {
    Inst *value = condition->operands[side], *load = condition->operands[!side];
    if (condition->op == OPERATOR_AND)
      find_guard(unit, update, value, depth + 1);
    Family family = ATOMIC_INFO[update->op].family;
    if (load->kind != OP_ATOMIC || load->op != ATOMIC_LOAD || load->uses != 1 || load->ordering ||
        extreme_chosen_by(condition, side) != family || !are_same(value, update->operands[1], 0) ||
        !are_same(load->operands[0], update->operands[0], 0))
      continue;
    load->is_guard = true;
    if (load->type->number == NUMBER_FLOAT)
      guard_only_what_loses(unit, condition, value, load, family);
  }
}

// On a map the guard also decides whether the key is made.
static bool may_be_guarded(const Inst *update) {
  const Inst *branch = update->block->owner;
  if (update->kind != OP_ATOMIC || (update->op != ATOMIC_MIN && update->op != ATOMIC_MAX) ||
      update->uses > 0 || update->ordering || update->next || is_in_map(update->operands[0]) || !branch ||
      branch->kind != OP_IF || branch->inner[1]->first)
    return false;
  const Inst *before = update->previous;
  while (before && reads_only(before))
    before = before->previous;
  return !before;
}

void find_guarded_updates(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; !unit->options->as_written && i < functions.count; i++) {
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      if (inst->kind == OP_LOAD)
        inst->operands[0]->uses = 0; // count_uses only adds to a variable's
    count_uses(functions.items[i]);
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      if (may_be_guarded(inst))
        find_guard(unit, inst, inst->block->owner->operands[0], 0);
  }
}
