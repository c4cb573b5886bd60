#include "compiler/analyse/effects.h"

#include "compiler/ir/walk.h"

static bool follows_within(const Inst *inst, int *steps_left) {
  if (inst->kind == OP_LOAD)
    return root_of(inst->operands[0])->storage == STORAGE_ARGUMENTS;
  for (uint32_t i = 0; is_pure(inst) && i < inst->count; i++)
    if (--*steps_left < 0 || !follows_within(inst->operands[i], steps_left))
      return false;
  return is_pure(inst) || (OP_INFO[inst->kind].class == CLASS_FREE && inst->kind != OP_PARAMETER);
}

bool needs_no_memory(const Inst *inst) {
  enum { MOST_STEPS = 32 };
  return follows_within(inst, &(int){MOST_STEPS});
}

bool is_in_map(const Inst *place) {
  const Variable *root = root_of(place);
  return root && root->resource && root->resource->parameter->key_type;
}

bool takes_lock(const Inst *atomic) {
  return atomic->operands[0]->type->size > 8 && ATOMIC_INFO[atomic->op].takes == TAKES_ANY;
}

static uint8_t own_effects(const Inst *inst) {
  switch (inst->kind) {
  case OP_CHECK:
  case OP_ASSERT:
    return inst->fault ? EFFECT_FAULTS : 0;
  case OP_ATOMIC:
    return (inst->uses ? EFFECT_READS_ATOMIC : 0) |
           (is_in_map(inst->operands[0]) || takes_lock(inst) ? EFFECT_FAULTS : 0);
  case OP_CONTAINS:
    return is_read_only(root_of(inst->operands[0])) ? 0 : EFFECT_READS_ATOMIC;
  case OP_SYNCHRONIZE:
    return inst->waits == AMONG_TILE ? EFFECT_WAITS : inst->waits ? EFFECT_ASKS_LANES : 0;
  case OP_BUILTIN:
    return inst->builtin->is_subgroup ? EFFECT_ASKS_LANES : 0;
  case OP_LOOP:
    return inst->stops_together ? EFFECT_WAITS : 0;
  case OP_WHILE:
  case OP_BREAK:
    return EFFECT_BREAKS;
  case OP_CONTINUE:
    return EFFECT_CONTINUES;
  case OP_RETURN:
    return EFFECT_RETURNS;
  default:
    return 0;
  }
}

static uint8_t block_effects(const Block *block) {
  uint8_t all = 0;
  for (Inst *inst = block ? block->first : NULL; inst; inst = inst->next) {
    inst->effects = own_effects(inst) | block_effects(inst->inner[0]) | block_effects(inst->inner[1]);
    if (callee_of(inst))
      inst->effects |= inst->function->effects;
    if (inst->kind == OP_LOOP || inst->kind == OP_SWITCH)
      inst->effects &= ~(EFFECT_BREAKS | (inst->kind == OP_LOOP ? EFFECT_CONTINUES : 0));
    all |= inst->effects;
  }
  return all;
}

static void note_faults_before(const Block *block, bool has_faulted) {
  for (Inst *inst = block ? block->first : NULL; inst; inst = inst->next) {
    bool faults = inst->effects & EFFECT_FAULTS;
    inst->follows_fault = has_faulted && !inst->starts_clean;
    // An earlier turn or an earlier case comes before too.
    for (int i = 0; i < 2; i++)
      note_faults_before(inst->inner[i], inst->follows_fault || (faults && inst->kind != OP_IF));
    has_faulted |= faults;
  }
}

void find_effects(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++) {
    count_uses(functions.items[i]);
    functions.items[i]->effects = block_effects(functions.items[i]->body) & ~EFFECT_EXITS;
  }
  for (uint32_t i = 0; i < functions.count; i++)
    note_faults_before(functions.items[i]->body,
                       functions.items[i] != unit->body && unit->body->effects & EFFECT_FAULTS);
}
