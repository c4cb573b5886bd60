// Removes values that nothing uses, and stores to variables that nothing reads.
#include "compiler/passes/passes.h"

static bool is_needed(const Inst *inst, uint32_t read) {
  if (inst->kind == OP_STORE) {
    const Variable *root = root_of(inst->operands[0]);
    return !root || root->storage > STORAGE_PRIVATE || root->is_parameter || root->mark == read;
  }
  if (inst->kind == OP_IF)
    return inst->inner[0]->first || inst->inner[1]->first;
  if (inst->kind == OP_CALL)
    return inst->function->body->first;
  OpClass class = OP_INFO[inst->kind].class;
  return inst->uses > 0 || !(is_pure(inst) || class == CLASS_PLACE || class == CLASS_READ);
}

// From the end, so that a value loses its users before it is looked at.
static bool prune_block(Block *block, uint32_t read) {
  bool has_changed = false;
  for (Inst *inst = block->last, *previous; inst; inst = previous) {
    previous = inst->previous;
    for (int i = 0; i < count_blocks(inst); i++)
      has_changed |= prune_block(inst->inner[i], read);
    if (is_needed(inst, read))
      continue;
    for (uint32_t i = 0; i < inst->count; i++)
      inst->operands[i]->uses--;
    has_changed |= inst->kind == OP_LOAD;
    remove_inst(inst);
  }
  return has_changed;
}

static void mark_read(const Function *function, uint32_t read) {
  FOR_EACH_WITHIN (inst, function->body)
    for (uint32_t i = 0; inst->kind != OP_STORE && !is_place(inst) && i < inst->count; i++)
      if (is_place(inst->operands[i]) && root_of(inst->operands[i]))
        root_of(inst->operands[i])->mark = read;
}

// GLSL needs a statement after a switch's last label.
static void fill_last_cases(Unit *unit, const Function *function) {
  FOR_EACH_WITHIN (inst, function->body)
    if (inst->kind == OP_CASE && !inst->next && !inst->inner[0]->first) {
      Builder b = builder_inside(unit, inst, 0);
      build(&b, OP_BREAK, NULL, 0, NULL);
    }
}

void prune(Unit *unit) {
  // A load that goes can leave its variable unread. A longer chain of those is left to the driver.
  enum { MOST_ROUNDS = 3 };
  bool has_changed = true;
  for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
    FunctionList functions = all_functions(unit);
    uint32_t read = new_mark(unit);
    for (uint32_t i = 0; i < functions.count; i++)
      mark_read(functions.items[i], read);
    // Until there is a frame, that is yet to store these.
    for (uint32_t i = 0; !unit->main && i < unit->resources.count; i++)
      if (unit->resources.items[i]->cell_copy)
        unit->resources.items[i]->cell_copy->mark = read;
    has_changed = false;
    for (uint32_t i = 0; i < functions.count; i++) {
      count_uses(functions.items[i]);
      has_changed |= prune_block(functions.items[i]->body, read);
      fill_last_cases(unit, functions.items[i]);
    }
  }
}
