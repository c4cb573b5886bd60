// What can be said of one pure instruction from its operands alone.
#include "compiler/ir/build.h"

static bool has_constant_operands(const Inst *inst) {
  for (uint32_t i = 0; i < inst->count; i++)
    if (inst->operands[i]->kind != OP_CONSTANT)
      return false;
  return true;
}

static const Constant *evaluate(Compilation *c, const Inst *inst) {
  const Constant *first = inst->operands[0]->constant;
  switch (inst->kind) {
  case OP_UNARY:
    return constant_unary(c, inst->op, first);
  case OP_BINARY:
    return constant_binary(c, inst->op, first, inst->operands[1]->constant);
  case OP_CONVERT:
    return constant_convert(c, first, inst->type);
  case OP_EXTRACT:
    return constant_part(c, first, inst->position);
  case OP_CONSTRUCT: {
    const Constant **parts = NEW_ARRAY(c, const Constant *, inst->count);
    for (uint32_t i = 0; i < inst->count; i++)
      parts[i] = inst->operands[i]->constant;
    return constant_of_parts(c, inst->type, parts);
  }
  default:
    return NULL;
  }
}

// With one operand a scalar integer or bool constant.
static Inst *fold_identity(Operator op, Inst *other, Inst *constant, bool is_right) {
  int64_t value;
  if (!is_integer_constant(constant, &value))
    return NULL;
  switch (op) {
  case OPERATOR_ADD:
  case OPERATOR_BIT_OR:
  case OPERATOR_BIT_XOR:
    return value == 0 ? other : NULL;
  case OPERATOR_SUBTRACT:
  case OPERATOR_SHIFT_LEFT:
  case OPERATOR_SHIFT_RIGHT:
    return value == 0 && is_right ? other : NULL;
  case OPERATOR_MULTIPLY:
    return value == 1 ? other : value == 0 ? constant : NULL;
  case OPERATOR_DIVIDE:
    return value == 1 && is_right ? other : NULL;
  case OPERATOR_AND:
    return value ? other : constant;
  case OPERATOR_OR:
    return value ? constant : other;
  default:
    return NULL;
  }
}

// A value that is taken apart and put together again.
static Inst *reassembled(const Inst *inst) {
  Inst *whole = inst->operands[0]->kind == OP_EXTRACT ? inst->operands[0]->operands[0] : NULL;
  for (uint32_t i = 0; whole && i < inst->count; i++) {
    const Inst *part = inst->operands[i];
    if (part->kind != OP_EXTRACT || part->operands[0] != whole || part->position != i)
      return NULL;
  }
  return whole && whole->type == inst->type ? whole : NULL;
}

// Of two conversions between integers, the first does nothing if it keeps the value, or all the bits that the
// second does.
static void skip_conversion(Inst *inst) {
  const Inst *first = inst->operands[0];
  if (first->kind != OP_CONVERT || !type_has_integers(first->type) || !type_has_integers(inst->type) ||
      !type_has_integers(first->operands[0]->type))
    return;
  const Type *from = first->operands[0]->type, *between = first->type;
  bool keeps_value =
      between->size > from->size && (between->number == NUMBER_SIGNED || from->number == NUMBER_UNSIGNED);
  if (keeps_value || between->size >= inst->type->size)
    inst->operands[0] = first->operands[0];
}

Inst *fold(Unit *unit, Inst *inst) {
  if (inst->count == 0)
    return NULL;
  if (inst->kind == OP_CONVERT)
    skip_conversion(inst);
  const Constant *value = has_constant_operands(inst) ? evaluate(unit->c, inst) : NULL;
  if (value)
    return constant_inst(unit, value);
  Inst *first = inst->operands[0];
  int64_t condition;
  switch (inst->kind) {
  case OP_UNARY:
    return first->kind == OP_UNARY && first->op == inst->op ? first->operands[0] : NULL;
  case OP_BINARY: {
    Inst *found = fold_identity(inst->op, first, inst->operands[1], true);
    return found ? found : fold_identity(inst->op, inst->operands[1], first, false);
  }
  case OP_CONVERT:
    return first->type == inst->type ? first : NULL;
  case OP_SELECT:
    if (is_integer_constant(first, &condition))
      return inst->operands[condition ? 1 : 2];
    return inst->operands[1] == inst->operands[2] ? inst->operands[1] : NULL;
  case OP_CONSTRUCT:
    return reassembled(inst);
  case OP_EXTRACT:
    return first->kind == OP_CONSTRUCT ? first->operands[inst->position] : NULL;
  default:
    return NULL;
  }
}
