// A rehearsal runs a call's cells with no effect, but to count the updates that they would make.
#include "compiler/passes/passes.h"
#include "compiler/support/support.h"

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  bool updates = inst->kind == OP_PUSH || (inst->kind == OP_ATOMIC && inst->op != ATOMIC_LOAD);
  if (updates)
    call_common(b, "rehearsal", "count_update", 0, NULL);
  return updates || inst->kind == OP_PRINT ? NULL : inst;
}

void rehearse_updates(Unit *unit) {
  if (unit->shape->kind != PLAN_REHEARSAL)
    return;
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
  add_to_hook(common_support(unit, "rehearsal"), HOOK_FINISH_REGISTERS, "finish");
}
