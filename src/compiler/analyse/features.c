// The optional features that generated code needs.
#include "compiler/analyse/analyse.h"
#include "compiler/ir/walk.h"

static void need(Unit *unit, Feature feature) {
  if (feature == FEATURE_COUNT || unit->device->features[feature])
    return;
  if (feature == FEATURE_FENCES)
    fail_as(unit->c, ERROR_LIMIT, unit->at,
            "orderings, memoryBarrier and whole-value atomics of over 8 bytes use them; barrier() does not",
            "%s needs fences, which %s lacks", unit->signature->name, unit->device->name);
  fail_as(unit->c, ERROR_LIMIT, unit->at, NULL, "this kernel needs %s, which %s lacks",
          FEATURE_NAMES[feature], unit->device->name);
}

static void need_type(Unit *unit, const Type *type) {
  if (!type || (type->grain == 4 && type->alignment == 4))
    return;
  void **is_known = type->fields ? made_once(unit, "features %p", (const void *)type) : NULL;
  for (uint32_t i = 0; is_known && !*is_known && i < type->count; i++)
    need_type(unit, type->fields[i].type);
  if (is_known)
    *is_known = unit;
  else if (type->element)
    need_type(unit, type->element);
  else
    need(unit, type == TYPE_DOUBLE ? FEATURE_FLOAT64
               : type == TYPE_HALF ? FEATURE_FLOAT16
               : type->size == 1   ? FEATURE_INT8
               : type->size == 2   ? FEATURE_INT16
                                   : FEATURE_COUNT);
}

static void need_inst(Unit *unit, const Inst *inst) {
  need_type(unit, inst->type);
  for (uint32_t i = 0; i < inst->count; i++) {
    const Inst *operand = inst->operands[i];
    need_type(unit, operand->type);
    if (operand->kind == OP_VARIABLE && operand->variable->storage == STORAGE_INPUT &&
        strstr(operand->variable->name, "Mask"))
      need(unit, FEATURE_SUBGROUP_BALLOT);
  }
  if (inst->kind == OP_BUILTIN)
    need(unit, inst->builtin->feature);
  if (inst->kind == OP_BUILTIN && inst->builtin->is_subgroup && inst->count > 0 &&
      type_has_integers(inst->operands[0]->type) && inst->operands[0]->type->grain != 4)
    need(unit, FEATURE_SUBGROUP_EXTENDED_TYPES);
  if (inst->kind == OP_SYNCHRONIZE && inst->orders)
    need(unit, FEATURE_FENCES);
  if (inst->kind == OP_ATOMIC && inst->operands[0]->type->size == 8)
    need(unit, inst->operands[0]->kind == OP_POINTER ? FEATURE_INT64_ATOMICS : FEATURE_SHARED_INT64_ATOMICS);
}

void check_features(Unit *unit) {
  FunctionList functions = all_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      need_inst(unit, inst);
}
