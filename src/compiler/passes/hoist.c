// Moves integer arithmetic that gives the same result in every turn to before its loop. After this, a loop's
// bounds and strides are simply the values that come from outside it.
#include "compiler/passes/passes.h"

typedef struct {
  uint32_t inside;  // the mark of the loop's instructions
  uint32_t written; // and of the variables that it may write
  bool calls;
} Loop;

// What starts a loop runs at least once, so a read there can move too, with its check.
static bool can_move(const Loop *loop, const Inst *inst, bool is_first) {
  for (uint32_t i = 0; i < inst->count; i++)
    if (inst->operands[i]->mark == loop->inside)
      return false;
  if (inst->kind == OP_PART)
    return is_first || (inst->count == 2 && is_at_hand(root_of(inst)));
  if (inst->kind == OP_CHECK)
    return is_first;
  if (inst->kind == OP_LOAD && root_of(inst->operands[0])->storage == STORAGE_ARGUMENTS)
    return !type_is_large(inst->type);
  if (!inst->type || !type_has_integers(inst->type))
    return false;
  if (inst->kind != OP_LOAD)
    return is_pure(inst);
  const Variable *root = root_of(inst->operands[0]);
  if (is_read_only(root))
    return is_first;
  return root->mark != loop->written &&
         (root->storage == STORAGE_LOCAL || (root->storage == STORAGE_PRIVATE && !loop->calls));
}

static void hoist_from(Unit *unit, Inst *owner) {
  Block *body = owner->inner[0];
  Loop loop = {.written = mark_written(unit, body), .inside = new_mark(unit)};
  owner->mark = loop.inside;
  FOR_EACH_WITHIN (inst, body) {
    inst->mark = loop.inside;
    loop.calls |= callee_of(inst) != NULL;
  }
  bool is_first = true;
  for (Inst *inst = body->first, *next; inst; inst = next) {
    next = next_within(body, inst);
    if (can_move(&loop, inst, is_first)) {
      inst->mark = 0;
      remove_inst(inst);
      insert_inst(owner->block, owner, inst);
    } else {
      is_first &= OP_INFO[inst->kind].class < CLASS_EFFECT;
    }
  }
}

static void hoist_within(Unit *unit, const Block *block) {
  for (Inst *inst = block->first; inst; inst = inst->next) {
    for (int i = 0; i < count_blocks(inst); i++)
      hoist_within(unit, inst->inner[i]);
    if (inst->kind == OP_LOOP)
      hoist_from(unit, inst);
  }
}

void hoist_invariants(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    hoist_within(unit, functions.items[i]->body);
}
