#include "compiler/ir/inspect.h"

#include "compiler/ir/walk.h"

typedef struct {
  Unit *unit;
  const char *pass;
  const Function *function;
  uint32_t visible; // the mark of the values that can be used
} Validator;

static bool is_value(const Inst *inst, const Type *type) {
  return !is_place(inst) && inst->type == type;
}

static bool binary_is_sound(const Inst *inst) {
  const Type *left = inst->operands[0]->type, *right = inst->operands[1]->type;
  if (!type_is_plain(left) || !type_is_plain(right) || type_components(left) != type_components(right))
    return false;
  if (operator_compares(inst->op))
    return inst->type == type_with_scalar(left, TYPE_BOOL);
  return inst->type == left && (left == right || (operator_shifts(inst->op) && type_has_integers(right)));
}

static bool call_is_sound(const Inst *inst) {
  InstList parameters = inst->function->parameters;
  if (inst->count != parameters.count || inst->type != inst->function->returns)
    return false;
  for (uint32_t i = 0; i < inst->count; i++)
    if (inst->operands[i]->type != parameters.items[i]->type ||
        is_place(inst->operands[i]) != is_place(parameters.items[i]))
      return false;
  return true;
}

static bool is_in(const Inst *inst, Op kind, Op other_kind) {
  for (const Inst *owner = inst->block->owner; owner; owner = owner->block->owner)
    if (owner->kind == kind || owner->kind == other_kind)
      return true;
  return false;
}

static bool is_sound(const Validator *v, const Inst *inst) {
  Inst *const *operands = inst->operands;
  const Inst *owner = inst->block->owner;
  switch (inst->kind) {
  case OP_UNARY:
    return is_value(operands[0], inst->type) && type_is_plain(inst->type);
  case OP_BINARY:
    return !is_place(operands[0]) && !is_place(operands[1]) && binary_is_sound(inst);
  case OP_CONVERT:
  case OP_BITCAST:
    return type_is_plain(inst->type) && type_components(inst->type) == type_components(operands[0]->type);
  case OP_SELECT:
    return type_is_plain(inst->type) && is_value(operands[0], type_with_scalar(inst->type, TYPE_BOOL)) &&
           is_value(operands[1], inst->type) && is_value(operands[2], inst->type);
  case OP_CONSTRUCT:
    for (uint32_t i = 0; i < inst->count; i++)
      if (i >= inst->type->count || !is_value(operands[i], type_part(inst->type, i)))
        return false;
    return inst->count == inst->type->count;
  case OP_EXTRACT:
    return !is_place(operands[0]) && inst->position < operands[0]->type->count &&
           inst->type == type_part(operands[0]->type, inst->position);
  case OP_PART:
    return is_place(operands[0]) && type_is_integer(operands[1]->type) &&
           (inst->count == 2 || is_value(operands[2], TYPE_BOOL));
  case OP_POINTER:
    return is_value(operands[0], TYPE_UINT64);
  case OP_LOAD:
    return is_place(operands[0]) && operands[0]->type == inst->type;
  case OP_STORE:
  case OP_PUSH:
    return is_place(operands[0]) && is_value(operands[1], operands[0]->type);
  case OP_KEY:
  case OP_ATOMIC:
  case OP_CONTAINS:
    return is_place(operands[0]);
  case OP_CHECK:
    return type_is_integer(operands[0]->type) && is_value(operands[1], TYPE_INT);
  case OP_CALL:
    return call_is_sound(inst);
  case OP_ASSERT:
  case OP_IF:
    return is_value(operands[0], TYPE_BOOL);
  case OP_WHILE:
    return is_value(operands[0], TYPE_BOOL) && owner && owner->kind == OP_LOOP;
  case OP_LOOP:
    return inst->type ? inst->count == 2 && is_value(operands[0], inst->type) : inst->count == 0;
  case OP_BREAK:
    return is_in(inst, OP_LOOP, OP_SWITCH);
  case OP_CONTINUE:
    return is_in(inst, OP_LOOP, OP_LOOP);
  case OP_RETURN:
    return inst->count ? is_value(operands[0], v->function->returns) : !v->function->returns;
  default:
    return OP_INFO[inst->kind].class != CLASS_FREE;
  }
}

static void require(const Validator *v, const Inst *inst, bool holds, const char *problem) {
  if (!holds)
    fail_internally(v->unit->c, "after the pass '%s', %s %%%u in %s %s", v->pass, OP_INFO[inst->kind].name,
                    inst->id, v->function->name, problem);
}

static void validate_block(Validator *v, const Block *block) {
  for (Inst *inst = block->first; inst; inst = inst->next) {
    const OpInfo *info = &OP_INFO[inst->kind];
    require(v, inst, inst->block == block && (inst->next ? inst->next->previous : block->last) == inst,
            "is badly linked");
    require(v, inst, (inst->kind == OP_CASE) == (block->owner && block->owner->kind == OP_SWITCH),
            "is in the wrong kind of block");
    require(v, inst, info->operands < 0 || (uint32_t)info->operands == inst->count,
            "has the wrong number of operands");
    for (uint32_t i = 0; i < inst->count; i++) {
      const Inst *operand = inst->operands[i];
      bool is_free = operand && OP_INFO[operand->kind].class == CLASS_FREE && operand->kind != OP_PARAMETER;
      require(v, inst, operand && operand->type && (is_free || operand->mark == v->visible),
              "uses a value that it cannot see");
    }
    require(v, inst, is_sound(v, inst), "does not fit its operands or its place");
    inst->mark = inst->kind == OP_LOOP ? v->visible : 0;
    for (int i = 0; i < count_blocks(inst); i++)
      validate_block(v, inst->inner[i]);
    inst->mark = inst->kind == OP_LOOP ? 0 : v->visible;
  }
  for (Inst *inst = block->first; inst; inst = inst->next)
    inst->mark = 0;
}

void validate_unit(Unit *unit, const char *pass) {
  FunctionList functions = all_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++) {
    Validator v = {unit, pass, functions.items[i], new_mark(unit)};
    for (uint32_t j = 0; j < v.function->parameters.count; j++)
      v.function->parameters.items[j]->mark = v.visible;
    validate_block(&v, v.function->body);
  }
}
