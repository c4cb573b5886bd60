// Puts small helpers in the place of their calls, so that ranges and loops can be followed through them.
#include "compiler/analyse/effects.h"
#include "compiler/passes/passes.h"

enum { HEAVIEST_INLINED = 200 };

static bool may_return(const Block *block) {
  FOR_EACH_WITHIN (inst, block)
    if (inst->kind == OP_RETURN)
      return true;
  return false;
}

static bool has_return(const Inst *inst) {
  return inst->kind == OP_RETURN || (inst->inner[0] && may_return(inst->inner[0])) ||
         (inst->inner[1] && may_return(inst->inner[1]));
}

static bool always_returns(const Block *block) {
  const Inst *last = block->last;
  return last && (last->kind == OP_RETURN ||
                  (last->kind == OP_IF && always_returns(last->inner[0]) && always_returns(last->inner[1])));
}

// Whether each `return` ends a branch of an `if`, so that what follows can move into the other branch.
static bool returns_plainly(const Block *block) {
  for (const Inst *inst = block->first; inst; inst = inst->next) {
    if (inst->kind == OP_RETURN || !has_return(inst))
      continue;
    for (int i = 0; i < 2; i++)
      if (inst->kind != OP_IF || (may_return(inst->inner[i]) &&
                                  !(always_returns(inst->inner[i]) && returns_plainly(inst->inner[i]))))
        return false;
  }
  return true;
}

// Copies from an instruction to the end of its block. A `return` stores to `result`.
static void clone_rest(Cloner *cloner, Builder b, Inst *inst, Inst *result) {
  for (; inst && inst->kind != OP_RETURN; inst = inst->next) {
    if (!has_return(inst)) {
      clone_inst(cloner, &b, inst);
      continue;
    }
    b.at = inst->at;
    Inst *branch = build(&b, OP_IF, NULL, INSTS(clone_of(cloner, inst->operands[0])));
    for (int i = 0; i < 2; i++)
      clone_rest(cloner, builder_inside(b.unit, branch, i), inst->inner[i]->first, result);
    b = builder_inside(b.unit, branch, may_return(inst->inner[0]));
    if (may_return(inst->inner[0]) && may_return(inst->inner[1]))
      return;
  }
  if (inst && inst->count > 0)
    build_store(&b, result, clone_of(cloner, inst->operands[0]));
}

static Inst *inline_call(Builder *b, Inst *call, void *data) {
  const Function *caller = data, *callee = call->function;
  // A caller that took on a precise helper would lose its fusing.
  if (call->kind != OP_CALL || (callee->is_precise && !caller->is_precise) ||
      callee->extent.weight > HEAVIEST_INLINED || !returns_plainly(callee->body))
    return call;
  // A message about a barrier names the `return` that skips it.
  if (callee->effects & EFFECT_WAITS && may_return(callee->body) && !callee->returns)
    return call;
  Cloner cloner = {.unit = b->unit, .renews_locals = true};
  for (uint32_t i = 0; i < call->count; i++)
    clone_as(&cloner, callee->parameters.items[i], call->operands[i]);
  Inst *result = call->type ? new_variable(b->unit, STORAGE_LOCAL, callee->name, call->type)->place : NULL;
  clone_rest(&cloner, *b, callee->body->first, result);
  return result ? build_load(b, result) : NULL;
}

void inline_calls(Unit *unit) {
  find_effects(unit);
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    rewrite_block(unit, functions.items[i]->body, inline_call, functions.items[i]);
}

// For a body that is copied for each cell of a step. With a `return` in it, a ranked add takes NVIDIA 1.7x as
// long.
void nest_after_returns(Unit *unit) {
  Block *body = unit->body->body;
  if (step_cells(unit->shape) == 1 || !may_return(body) || !returns_plainly(body))
    return;
  Inst *first = body->first;
  *body = (Block){0};
  clone_rest(&(Cloner){.unit = unit}, builder_in(unit, unit->body), first, NULL);
}
