// Literals. An integer with no suffix keeps its value, through constant arithmetic too, until it meets a
// type.
#include "compiler/check/internal.h"

bool type_holds(const Type *scalar, ExactInteger value) {
  if (scalar == TYPE_HALF)
    return (double)value == number_rounded(scalar, (double)value);
  if (scalar->number == NUMBER_FLOAT)
    return value == (scalar == TYPE_FLOAT ? (ExactInteger)(float)value : (ExactInteger)(double)value);
  bool is_signed = scalar->number == NUMBER_SIGNED;
  ExactInteger past = (ExactInteger)1 << (8 * scalar->size - is_signed);
  return value < past && value >= (is_signed ? -past : 0);
}

bool gives_bits(const Expr *loose, Operator op, const Type *scalar) {
  static const bool IGNORES_SIGN[OPERATOR_COUNT] = {
      [OPERATOR_ADD] = true,     [OPERATOR_SUBTRACT] = true,  [OPERATOR_MULTIPLY] = true,
      [OPERATOR_BIT_AND] = true, [OPERATOR_BIT_OR] = true,    [OPERATOR_BIT_XOR] = true,
      [OPERATOR_EQUAL] = true,   [OPERATOR_NOT_EQUAL] = true,
  };
  if (loose->is_from_host && scalar == TYPE_UINT64)
    return true;
  // What is dropped is all zeros or all ones, so that ~0xFF000000 has 32 bits as well.
  ExactInteger dropped = constant_exact(loose->exact) >> 8 * scalar->size;
  return loose->is_pattern && IGNORES_SIGN[op] && type_has_integers(scalar) &&
         (dropped == 0 || dropped == -1);
}

static bool fits_64_bits(ExactInteger value) {
  return type_holds(TYPE_INT64, value) || type_holds(TYPE_UINT64, value);
}

static Expr *integer_expr(Compilation *c, Position at, const Type *type, ExactInteger value) {
  return constant_expr(c, at, constant_scalar(c, type, (Number){.integer = (int64_t)value}));
}

Expr *loose_integer(Compilation *c, Position at, ExactInteger value, bool is_pattern) {
  if (!fits_64_bits(value))
    value = value < 0 ? (ExactInteger)(int64_t)value : (ExactInteger)(uint64_t)value;
  const Type *type = type_holds(TYPE_INT, value)                  ? TYPE_INT
                     : is_pattern && type_holds(TYPE_UINT, value) ? TYPE_UINT
                     : type_holds(TYPE_INT64, value)              ? TYPE_INT64
                                                                  : TYPE_UINT64;
  Expr *expr = integer_expr(c, at, type, value);
  expr->looseness = LOOSE_INTEGER;
  expr->exact = expr->constant;
  expr->is_pattern = is_pattern;
  expr->may_be_negative = value < 0;
  return expr;
}

static Expr *plain_integer(Compilation *c, const Node *node) {
  Expr *expr = loose_integer(c, node->at, node->integer, node->is_pattern);
  expr->has_long_literal = node->integer > UINT32_MAX;
  return expr;
}

static Expr *suffixed_integer(Compilation *c, const Node *node) {
  static const Scalar SCALARS[] = {[SUFFIX_U] = SCALAR_UINT,
                                   [SUFFIX_L] = SCALAR_INT64,
                                   [SUFFIX_UL] = SCALAR_UINT64,
                                   [SUFFIX_S] = SCALAR_INT16,
                                   [SUFFIX_US] = SCALAR_UINT16};
  const Type *type = VECTOR_TYPES[SCALARS[node->suffix]];
  while (!type_holds(node->is_pattern ? type_integer(NUMBER_UNSIGNED, type->size) : type, node->integer))
    type = type->size < 8 ? type_integer(type->number, 2 * type->size) : TYPE_UINT64;
  return integer_expr(c, node->at, type, node->integer);
}

Expr *literal_expr(Compilation *c, const Node *node) {
  if (node->kind == NODE_BOOL)
    return integer_expr(c, node->at, TYPE_BOOL, node->integer);
  if (node->kind == NODE_INTEGER)
    return node->suffix ? suffixed_integer(c, node) : plain_integer(c, node);
  const Type *type = node->suffix == SUFFIX_LF   ? TYPE_DOUBLE
                     : node->suffix == SUFFIX_HF ? TYPE_HALF
                                                 : TYPE_FLOAT;
  Expr *expr = constant_expr(c, node->at, constant_real(c, type, node->real));
  if (!node->suffix) {
    expr->looseness = LOOSE_REAL;
    expr->exact = constant_real(c, TYPE_DOUBLE, node->real);
  }
  return expr;
}

Expr *loose_arithmetic(Compilation *c, Position at, Operator op, const Expr *left, const Expr *right) {
  ExactInteger b = right ? constant_exact(right->exact) : 0;
  if (operator_divides(op) && b == 0)
    return NULL;
  ExactInteger value = exact_arithmetic(op, constant_exact(left->exact), b);
  bool is_pattern = left->is_pattern || (right && right->is_pattern) || op == OPERATOR_COMPLEMENT ||
                    op == OPERATOR_SHIFT_LEFT;
  if (!is_pattern && !fits_64_bits(value))
    fail(c, at, "write a number as a float, or with the suffix ul to wrap",
         "this constant does not fit in 64 bits");
  Expr *expr = loose_integer(c, at, value, is_pattern);
  expr->has_long_literal = left->has_long_literal || (right && right->has_long_literal);
  return expr;
}
