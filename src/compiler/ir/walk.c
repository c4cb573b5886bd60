#include "compiler/ir/walk.h"

Inst *next_within(const Block *top, const Inst *inst) {
  for (int i = 0; i < 2; i++)
    if (inst->inner[i] && inst->inner[i]->first)
      return inst->inner[i]->first;
  while (!inst->next && inst->block != top) {
    const Inst *owner = inst->block->owner;
    if (inst->block == owner->inner[0] && owner->inner[1] && owner->inner[1]->first)
      return owner->inner[1]->first;
    inst = owner;
  }
  return inst->next;
}

static void gather(Unit *unit, Function *function, uint32_t mark, FunctionList *found) {
  if (function->mark == mark)
    return;
  function->mark = mark;
  FOR_EACH_WITHIN (inst, function->body)
    if (callee_of(inst))
      gather(unit, inst->function, mark, found);
  PUSH(unit->c, *found, function);
}

FunctionList functions_from(Unit *unit, Function *root) {
  FunctionList found = {0};
  gather(unit, root, new_mark(unit), &found);
  return found;
}

FunctionList all_functions(Unit *unit) {
  if (unit->main)
    return functions_from(unit, unit->main);
  FunctionList found = functions_from(unit, unit->body);
  for (int hook = 0; hook < HOOK_COUNT; hook++)
    if (unit->hooks[hook])
      gather(unit, unit->hooks[hook], unit->body->mark, &found);
  return found;
}

FunctionList user_functions(Unit *unit) {
  FunctionList all = functions_from(unit, unit->body), found = {0};
  for (uint32_t i = 0; i < all.count; i++)
    if (!all.items[i]->is_support)
      PUSH(unit->c, found, all.items[i]);
  return found;
}

void update_operands(Inst *inst) {
  for (uint32_t i = 0; i < inst->count; i++)
    while (inst->operands[i]->replacement)
      inst->operands[i] = inst->operands[i]->replacement;
}

void rewrite_block(Unit *unit, Block *block, Rewriter *rewriter, void *data) {
  for (Inst *inst = block->first, *next; inst; inst = next) {
    next = inst->next;
    update_operands(inst);
    Builder b = builder_before(unit, inst);
    Inst *result = rewriter(&b, inst, data);
    if (result != inst) {
      inst->replacement = result;
      remove_inst(inst);
    }
    for (int i = 0; result == inst && i < count_blocks(inst); i++)
      rewrite_block(unit, inst->inner[i], rewriter, data);
  }
}

void rewrite_functions(Unit *unit, FunctionList functions, Rewriter *rewriter, void *data) {
  for (uint32_t i = 0; i < functions.count; i++)
    rewrite_block(unit, functions.items[i]->body, rewriter, data);
}

static Inst *fold_condition(Builder *b, Inst *inst, void *data) {
  (void)data;
  Inst *folded = is_binary(inst, OPERATOR_AND) ? fold(b->unit, inst) : NULL;
  return folded ? folded : inst;
}

void fold_conditions(Unit *unit, Block *block) {
  rewrite_block(unit, block, fold_condition, NULL);
}

void count_uses(Function *function) {
  FOR_EACH_WITHIN (inst, function->body) {
    inst->uses = 0;
    for (uint32_t i = 0; i < inst->count; i++)
      inst->operands[i]->uses++;
  }
}

uint32_t mark_written(Unit *unit, const Block *block) {
  uint32_t mark = new_mark(unit);
  FOR_EACH_WITHIN (inst, block) {
    for (uint32_t i = 0; may_write_operands(inst) && i < inst->count; i++)
      if (is_place(inst->operands[i]) && root_of(inst->operands[i]))
        root_of(inst->operands[i])->mark = mark;
  }
  return mark;
}

void clone_as(Cloner *cloner, Inst *from, Inst *to) {
  *slot_of(cloner->unit->c, &cloner->copies, &from->id, sizeof from->id) = to;
}

Inst *clone_of(Cloner *cloner, Inst *original) {
  Inst *copy = table_find(&cloner->copies, &original->id, sizeof original->id);
  if (!copy && cloner->renews_locals && original->kind == OP_VARIABLE &&
      original->variable->storage == STORAGE_LOCAL) {
    copy = new_variable(cloner->unit, STORAGE_LOCAL, original->variable->name, original->type)->place;
    clone_as(cloner, original, copy);
  }
  return copy ? copy : original;
}

Inst *clone_inst(Cloner *cloner, Builder *b, Inst *inst) {
  update_operands(inst);
  Inst *copy = copy_inst(cloner->unit, inst);
  for (uint32_t i = 0; i < copy->count; i++)
    copy->operands[i] = clone_of(cloner, inst->operands[i]);
  insert_inst(b->block, b->before, copy);
  clone_as(cloner, inst, copy);
  for (int i = 0; i < count_blocks(inst); i++) {
    Builder inner = builder_inside(cloner->unit, copy, i);
    for (Inst *nested = inst->inner[i]->first; nested; nested = nested->next)
      clone_inst(cloner, &inner, nested);
  }
  return copy;
}
