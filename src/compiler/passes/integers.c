// Gives one meaning to what GLSL leaves to the driver, or would convert first: dividing, shifting, comparing
// two types, and making an integer of a float. After this pass those operations are GLSL's own.
#include "compiler/passes/passes.h"

#include <math.h>

static const Type *unsigned_like(const Type *type) {
  return type_integer(NUMBER_UNSIGNED, type->grain);
}

static Inst *choose(Builder *b, Inst *condition, int64_t if_true, Inst *if_false) {
  return build_select(b, condition, build_integer(b, if_false->type, if_true), if_false);
}

// A driver's signed remainder is undefined for negative operands, and dividing the least int by -1 may trap.
static Inst *divide(Builder *b, const Inst *inst) {
  Inst *left = inst->operands[0], *right = inst->operands[1], *divisor = right;
  const Type *scalar = type_component(inst->type);
  bool is_signed = scalar->number == NUMBER_SIGNED && !(inst->proved & PROVED_NATURAL);
  bool is_plain = inst->proved & PROVED_PLAIN;
  Inst *is_zero = build_with(b, OPERATOR_EQUAL, right, 0),
       *is_minus_one = build_with(b, OPERATOR_EQUAL, right, -1);
  if (!is_plain)
    divisor = choose(b, is_zero, 1, is_signed ? choose(b, is_minus_one, 1, right) : right);
  Inst *result;
  if (is_signed) {
    result = build_binary(b, OPERATOR_DIVIDE, left, divisor);
    if (inst->op == OPERATOR_REMAINDER)
      result = build_binary(b, OPERATOR_SUBTRACT, left, build_binary(b, OPERATOR_MULTIPLY, result, divisor));
  } else {
    Inst *dividend = build_convert(b, left, unsigned_like(scalar));
    result = build_binary(b, inst->op, dividend, build_convert(b, divisor, unsigned_like(scalar)));
    result = build_convert(b, result, scalar);
  }
  if (is_plain || inst->op == OPERATOR_REMAINDER)
    return result;
  if (is_signed)
    result = build_select(b, is_minus_one, build_unary(b, OPERATOR_NEGATE, left), result);
  return choose(b, is_zero, 0, result);
}

static Inst *shift(Builder *b, const Inst *inst) {
  Inst *value = inst->operands[0],
       *count = build_convert(b, inst->operands[1], unsigned_like(inst->operands[1]->type));
  int64_t width = 8 * (int64_t)value->type->grain;
  Inst *is_past = inst->proved & PROVED_PLAIN ? build_bool(b, false)
                                              : build_with(b, OPERATOR_GREATER_EQUAL, count, width);
  count = build_convert(b, count, TYPE_UINT);
  if (inst->op == OPERATOR_SHIFT_RIGHT && value->type->number == NUMBER_SIGNED)
    return build_binary(b, inst->op, value, choose(b, is_past, width - 1, count));
  return choose(b, is_past, 0, build_binary(b, inst->op, value, count));
}

// The least float that is too large for the integer type.
static Inst *beyond(Builder *b, const Type *floats, const Type *integer) {
  return build_real(b, floats, ldexp(1, 8 * (int)integer->grain - (integer->number == NUMBER_SIGNED)));
}

static Inst *saturate(Builder *b, Inst *value, const Type *type) {
  const Type *scalar = type_component(type);
  uint64_t greatest = UINT64_MAX >> (64 - 8 * scalar->size + (scalar->number == NUMBER_SIGNED));
  Inst *limit = beyond(b, value->type, scalar), *most = build_integer(b, type, (int64_t)greatest);
  Inst *whole = build_convert(b, build_convert(b, value, scalar->size < 4 ? TYPE_INT : scalar), scalar);
  bool is_signed = scalar->number == NUMBER_SIGNED;
  Inst *low = is_signed ? build_unary(b, OPERATOR_NEGATE, limit) : build_zero(b, value->type);
  Inst *least = build_integer(b, type, is_signed ? (int64_t)~greatest : 0);
  whole = build_select(b, build_binary(b, OPERATOR_GREATER, value, low), whole, least);
  // Every comparison with NaN is false.
  return is_signed ? build_select(b, build_binary(b, OPERATOR_GREATER_EQUAL, value, limit), most, whole)
                   : build_select(b, build_binary(b, OPERATOR_LESS, value, limit), whole, most);
}

// What the comparison says of a left operand that is the lesser.
static bool holds_if_less(Operator op) {
  return op == OPERATOR_LESS || op == OPERATOR_LESS_EQUAL || op == OPERATOR_NOT_EQUAL;
}

static Inst *compare_as(Builder *b, Operator op, Inst *left, Inst *right, const Type *scalar) {
  left = build_convert(b, left, scalar);
  return build_binary(b, op, left, build_convert(b, right, scalar));
}

// No integer lies between a constant and its nearest, so the device needs no float at all.
static Inst *compare_with_constant(Builder *b, Operator op, Inst *integer, Inst *real) {
  Inst *nearest = build_convert(b, real, type_component(integer->type));
  Inst *at_nearest = build_binary(b, op, nearest, real), *elsewhere = build_binary(b, op, integer, nearest);
  if (at_nearest != build_binary(b, op, nearest, nearest))
    elsewhere = build_select(b, build_binary(b, OPERATOR_EQUAL, integer, nearest), at_nearest, elsewhere);
  return choose(b, build_binary(b, OPERATOR_NOT_EQUAL, real, real), op == OPERATOR_NOT_EQUAL, elsewhere);
}

// Rounding keeps order, so it can mislead only when it makes the two equal. The float is then a whole number.
static Inst *compare_with_float(Builder *b, Operator op, Inst *integer, Inst *real, bool is_small) {
  if (real->kind == OP_CONSTANT)
    return compare_with_constant(b, op, integer, real);
  Inst *rounded = build_convert(b, integer, type_component(real->type)),
       *plain = build_binary(b, op, rounded, real);
  if (is_small || integer->type->grain < real->type->grain)
    return plain;
  Inst *is_beyond = build_binary(b, OPERATOR_GREATER_EQUAL, real, beyond(b, real->type, integer->type));
  Inst *whole = compare_as(b, op, integer, real, type_component(integer->type));
  return build_select(b, build_binary(b, OPERATOR_EQUAL, rounded, real),
                      choose(b, is_beyond, holds_if_less(op), whole), plain);
}

static Inst *compare(Builder *b, Operator op, Inst *left, Inst *right, uint8_t proved) {
  const Type *first = type_component(left->type), *second = type_component(right->type);
  const Type *wider = first->size >= second->size ? first : second;
  if (first->number == second->number)
    return compare_as(b, op, left, right, wider);
  if (first->number > second->number) // signed, then unsigned, then float
    return compare(b, operator_mirrored(op), right, left, proved);
  if (second->number == NUMBER_FLOAT)
    return compare_with_float(b, op, left, right, proved & PROVED_PLAIN);
  if (first->size > second->size)
    return compare_as(b, op, left, right, first);
  Inst *natural = compare_as(b, op, left, right, second);
  return proved & PROVED_NATURAL
             ? natural
             : choose(b, build_with(b, OPERATOR_LESS, left, 0), holds_if_less(op), natural);
}

// A half is too narrow for the limits of most integers.
static Inst *widened(Builder *b, Inst *value) {
  return type_has_halves(value->type) ? build_convert(b, value, TYPE_FLOAT) : value;
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  if (inst->kind == OP_CONVERT && inst->operands[0]->type->number == NUMBER_FLOAT &&
      type_has_integers(inst->type))
    return saturate(b, widened(b, inst->operands[0]), inst->type);
  if (inst->kind != OP_BINARY)
    return inst;
  if (operator_compares(inst->op) && inst->operands[0]->type != inst->operands[1]->type) {
    Inst *left = widened(b, inst->operands[0]);
    return compare(b, inst->op, left, widened(b, inst->operands[1]), inst->proved);
  }
  if (operator_shifts(inst->op))
    return shift(b, inst);
  return operator_divides(inst->op) && type_has_integers(inst->type) ? divide(b, inst) : inst;
}

void define_integers(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
}
