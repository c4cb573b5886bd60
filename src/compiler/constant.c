#include "compiler/constant.h"

#include <math.h>

static bool is_real(const Type *type) {
  return type->number == NUMBER_FLOAT;
}

ExactInteger constant_exact(const Constant *scalar) {
  int64_t bits = scalar->number.integer;
  return scalar->type->number == NUMBER_UNSIGNED ? (ExactInteger)(uint64_t)bits : (ExactInteger)bits;
}

const Constant *constant_scalar(Compilation *c, const Type *scalar, Number number) {
  Constant *made = NEW(c, Constant);
  made->type = scalar;
  if (scalar->number == NUMBER_BOOL) {
    made->number.integer = number.integer != 0;
  } else {
    char bytes[sizeof number];
    number_store(scalar, number, bytes);
    made->number = number_load(scalar, bytes);
  }
  return made;
}

const Constant *constant_zero(Compilation *c, const Type *type) {
  return constant_of_parts(c, type, NULL);
}

const Constant *constant_of_parts(Compilation *c, const Type *type, const Constant *const *parts) {
  Constant *made = NEW(c, Constant);
  *made = (Constant){.type = type, .parts = parts};
  return made;
}

const Constant *constant_part(Compilation *c, const Constant *whole, uint32_t position) {
  return whole->parts ? whole->parts[position] : constant_zero(c, type_part(whole->type, position));
}

static const Constant *in_each_component(Compilation *c, const Type *type, const Constant *scalar) {
  scalar = constant_convert(c, scalar, type_component(type));
  if (type->shape == SHAPE_SCALAR)
    return scalar;
  const Constant **parts = NEW_ARRAY(c, const Constant *, type->count);
  for (uint32_t i = 0; i < type->count; i++)
    parts[i] = scalar;
  return constant_of_parts(c, type, parts);
}

const Constant *constant_integer(Compilation *c, const Type *type, int64_t value) {
  return in_each_component(c, type, constant_scalar(c, TYPE_INT64, (Number){.integer = value}));
}

const Constant *constant_real(Compilation *c, const Type *type, double value) {
  return in_each_component(c, type, constant_scalar(c, TYPE_DOUBLE, (Number){.real = value}));
}

static int64_t saturated(double real, const Type *integer) {
  bool is_signed = integer->number == NUMBER_SIGNED;
  ExactInteger past = (ExactInteger)1 << (8 * integer->size - is_signed), lowest = is_signed ? -past : 0;
  if (isnan(real))
    return (int64_t)(is_signed ? lowest : past - 1);
  return (int64_t)(real <= (double)lowest ? lowest : real >= (double)past ? past - 1 : (ExactInteger)real);
}

static Number converted(const Constant *value, const Type *scalar) {
  Number number = value->number;
  if (is_real(value->type) == is_real(scalar))
    return number;
  if (scalar->number == NUMBER_BOOL)
    return (Number){.integer = number.real != 0};
  if (!is_real(scalar))
    return (Number){.integer = saturated(number.real, scalar)};
  // By way of a double, a float would be rounded twice.
  return (Number){.real =
                      scalar == TYPE_FLOAT ? (float)constant_exact(value) : (double)constant_exact(value)};
}

const Constant *constant_convert(Compilation *c, const Constant *value, const Type *type) {
  if (value->type == type)
    return value;
  if (type->shape == SHAPE_SCALAR)
    return constant_scalar(c, type, converted(value, type));
  if (!value->parts)
    return constant_zero(c, type);
  const Constant **parts = NEW_ARRAY(c, const Constant *, type->count);
  for (uint32_t i = 0; i < type->count; i++)
    parts[i] = constant_convert(c, value->parts[i], type_part(type, i));
  return constant_of_parts(c, type, parts);
}

// A product that is too large even for this keeps its sign and its low 64 bits, and stays too large.
static ExactInteger product(ExactInteger a, ExactInteger b) {
  double estimate = (double)a * (double)b;
  if (fabs(estimate) < 0x1p100)
    return a * b;
  ExactInteger far = (ExactInteger)1 << 100;
  return (estimate < 0 ? -far : far) + (ExactInteger)((uint64_t)a * (uint64_t)b);
}

ExactInteger exact_arithmetic(Operator op, ExactInteger a, ExactInteger b) {
  bool shifts_all_out = b < 0 || b >= 64;
  switch (op) {
  case OPERATOR_NEGATE:
    return -a;
  case OPERATOR_NOT:
    return !a;
  case OPERATOR_COMPLEMENT:
    return ~a;
  case OPERATOR_ADD:
    return a + b;
  case OPERATOR_SUBTRACT:
    return a - b;
  case OPERATOR_MULTIPLY:
    return product(a, b);
  case OPERATOR_DIVIDE:
    return a / b;
  case OPERATOR_REMAINDER:
    return a % b;
  case OPERATOR_SHIFT_LEFT:
    return shifts_all_out ? 0 : product(a, (ExactInteger)1 << b);
  case OPERATOR_SHIFT_RIGHT:
    return a >> (shifts_all_out ? 64 : b);
  case OPERATOR_BIT_AND:
  case OPERATOR_AND:
    return a & b;
  case OPERATOR_BIT_OR:
  case OPERATOR_OR:
    return a | b;
  case OPERATOR_BIT_XOR:
  case OPERATOR_XOR:
    return a ^ b;
  default:
    return a;
  }
}

const Constant *constant_unary(Compilation *c, Operator op, const Constant *value) {
  const Type *type = value->type;
  if (op == OPERATOR_PLUS)
    return value;
  if (type->shape != SHAPE_SCALAR) {
    const Constant **parts = NEW_ARRAY(c, const Constant *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
      parts[i] = constant_unary(c, op, constant_part(c, value, i));
    return constant_of_parts(c, type, parts);
  }
  if (is_real(type))
    return constant_scalar(c, type, (Number){.real = -value->number.real});
  ExactInteger result = exact_arithmetic(op, constant_exact(value), 0);
  return constant_scalar(c, type, (Number){.integer = (int64_t)result});
}

typedef enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 } Relation;

static Relation relation_of_reals(double a, double b) {
  return a < b ? IS_LESS : a > b ? IS_GREATER : a == b ? IS_EQUAL : IS_UNORDERED;
}

static Relation relation(const Constant *left, const Constant *right) {
  bool left_is_real = is_real(left->type), right_is_real = is_real(right->type);
  ExactInteger a = left_is_real ? 0 : constant_exact(left), b = right_is_real ? 0 : constant_exact(right);
  double x = left_is_real ? left->number.real : (double)a, y = right_is_real ? right->number.real : (double)b;
  // Rounding keeps an order, but can make a tie. A float in a tie with an integer is a whole number.
  if (x != y || (left_is_real && right_is_real))
    return relation_of_reals(x, y);
  a = left_is_real ? (ExactInteger)x : a;
  b = right_is_real ? (ExactInteger)y : b;
  return a < b ? IS_LESS : a > b ? IS_GREATER : IS_EQUAL;
}

// The relations that make each comparison true.
static const uint8_t TRUE_WHEN[OPERATOR_COUNT] = {
    [OPERATOR_LESS] = IS_LESS,
    [OPERATOR_GREATER] = IS_GREATER,
    [OPERATOR_LESS_EQUAL] = IS_LESS | IS_EQUAL,
    [OPERATOR_GREATER_EQUAL] = IS_GREATER | IS_EQUAL,
    [OPERATOR_EQUAL] = IS_EQUAL,
    [OPERATOR_NOT_EQUAL] = IS_LESS | IS_GREATER | IS_UNORDERED,
};

// A double has over twice the digits of a float, so rounding this again gives a float's own result.
static double real_result(Operator op, double a, double b) {
  return op == OPERATOR_ADD        ? a + b
         : op == OPERATOR_SUBTRACT ? a - b
         : op == OPERATOR_MULTIPLY ? a * b
                                   : a / b;
}

const Constant *constant_binary(Compilation *c, Operator op, const Constant *left, const Constant *right) {
  const Type *type = left->type;
  if (type->shape != SHAPE_SCALAR) {
    const Constant **parts = NEW_ARRAY(c, const Constant *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
      parts[i] = constant_binary(c, op, constant_part(c, left, i), constant_part(c, right, i));
      if (!parts[i])
        return NULL;
    }
    return constant_of_parts(c, operator_compares(op) ? type_vector(TYPE_BOOL, type->count) : type, parts);
  }
  if (operator_compares(op))
    return constant_scalar(c, TYPE_BOOL, (Number){.integer = relation(left, right) & TRUE_WHEN[op]});
  if (is_real(type))
    return constant_scalar(c, type, (Number){.real = real_result(op, left->number.real, right->number.real)});
  if (operator_divides(op) && right->number.integer == 0)
    return NULL;
  ExactInteger result = exact_arithmetic(op, constant_exact(left), constant_exact(right));
  return constant_scalar(c, type, (Number){.integer = (int64_t)result});
}
