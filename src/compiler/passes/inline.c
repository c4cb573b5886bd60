// Puts small helpers in the place of their calls, so that ranges and loops can be followed through them.
#include "compiler/passes/passes.h"

enum { HEAVIEST_INLINED = 200 };

static bool can_inline(const Function *function) {
  if (function->extent.weight > HEAVIEST_INLINED)
    return false;
  FOR_EACH_WITHIN(inst, function->body)
    if (inst->kind == OP_RETURN && inst != function->body->last)
      return false;
  return true;
}

static Inst *inline_call(Builder *b, Inst *call, void *data) {
  Function *caller = data, *callee = call->function;
  // A caller that takes on a precise helper would lose its fusing.
  if (call->kind != OP_CALL || (callee->is_precise && !caller->is_precise) || !can_inline(callee))
    return call;
  Cloner cloner = {.unit = b->unit, .renews_locals = true};
  for (uint32_t i = 0; i < call->count; i++)
    clone_as(&cloner, callee->parameters.items[i], call->operands[i]);
  for (Inst *inst = callee->body->first; inst; inst = inst->next) {
    if (inst->kind == OP_RETURN)
      return inst->count ? clone_of(&cloner, inst->operands[0]) : NULL;
    clone_inst(&cloner, b, inst);
  }
  return NULL;
}

void inline_calls(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    rewrite_block(unit, functions.items[i]->body, inline_call, functions.items[i]);
}
