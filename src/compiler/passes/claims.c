// Removes the checks, and the looks for enki.cancel, that the host has proved needless for this call: see
// model/proof.h.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/passes/passes.h"

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  if (!inst->claim || !(b->unit->shape->proved >> (inst->claim - 1) & 1))
    return inst;
  if (inst->kind == OP_LOOP) {
    inst->turn_weight = 0;
    FOR_EACH_WITHIN (inner, inst->inner[0])
      inner->turn_weight = 0;
    return inst;
  }
  if (inst->kind != OP_BINARY)
    return inst->kind == OP_CHECK ? build_bool(b, true) : NULL;
  if (operator_compares(inst->op))
    return build_bool(b, inst->op == OPERATOR_LESS || inst->op == OPERATOR_GREATER);
  inst->proved = PROVED_PLAIN | PROVED_NATURAL;
  return inst;
}

void apply_claims(Unit *unit) {
  FunctionList functions = user_functions(unit);
  rewrite_functions(unit, functions, rewrite, NULL);
  for (uint32_t i = 0; i < functions.count; i++)
    fold_conditions(unit, functions.items[i]->body);
  if (unit->checks_barriers) {
    find_dependence(unit);
    unit->checks_barriers = may_split_tile(unit);
  }
}
