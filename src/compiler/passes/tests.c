// Joins a loop's tests into one where only a little arithmetic lies between them. Each is a branch in every
// turn.
#include "compiler/passes/passes.h"

static bool is_harmless(const Inst *inst) {
  if (inst->kind == OP_LOAD)
    return loads_own_variable(inst) && !type_is_large(inst->type);
  return is_pure(inst) && !(inst->kind == OP_BINARY && operator_divides(inst->op));
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  enum { MOST_BETWEEN = 16 };
  (void)data;
  Inst *earlier = inst->kind == OP_WHILE ? inst->previous : NULL;
  for (int between = 0; earlier && between < MOST_BETWEEN && is_harmless(earlier); between++)
    earlier = earlier->previous;
  if (earlier && earlier->kind == OP_WHILE) {
    inst->operands[0] = build_binary(b, OPERATOR_AND, earlier->operands[0], inst->operands[0]);
    remove_inst(earlier);
  }
  return inst;
}

void join_tests(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
}
