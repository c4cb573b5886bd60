// Removes the checks that the host has proved for this call: see model/proof.h.
#include "compiler/passes/passes.h"

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  if (!inst->claim || !(b->unit->shape->proved >> (inst->claim - 1) & 1))
    return inst;
  if (inst->kind != OP_BINARY)
    return inst->kind == OP_CHECK ? build_bool(b, true) : NULL;
  inst->proved = PROVED_PLAIN | PROVED_NATURAL;
  return inst;
}

void apply_claims(Unit *unit) {
  FunctionList functions = user_functions(unit);
  rewrite_functions(unit, functions, rewrite, NULL);
  for (uint32_t i = 0; i < functions.count; i++)
    fold_conditions(unit, functions.items[i]->body);
}
