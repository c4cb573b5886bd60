// A shader's literals are ints, its comparisons convert their operands, its narrow integers stay narrow, and
// its floats do not follow their target.
#include "compiler/check/shader.h"

Expr *glsl_literal(Compilation *c, const Node *node) {
  Expr *literal = literal_expr(c, node);
  bool is_int = literal->looseness == LOOSE_INTEGER && !literal->has_long_literal;
  return is_int ? convert_explicitly(c, literal, TYPE_INT) : literal;
}

// A constant keeps all its digits, as it does in glslang.
static Expr *firm(Expr *expr) {
  if (!expr->constant)
    expr->looseness = FIRM;
  return expr;
}

static Expr *narrowed(Compilation *c, Expr *result, const Type *scalar) {
  bool was_widened = type_has_integers(result->type) && scalar->size < 4;
  return was_widened ? convert_explicitly(c, result, scalar) : firm(result);
}

static const Type *common_scalar(Expr *left, Expr *right) {
  if (!type_has_integers(left->type) || !type_has_integers(right->type))
    return meeting_of(OPERATOR_NONE, (Expr *[]){left, right}, 2).scalar;
  return type_scalar(scalar_of(left->type) > scalar_of(right->type) ? left->type : right->type);
}

Expr *glsl_unary(Compilation *c, Position at, Operator op, Expr *value) {
  const Type *scalar = type_scalar(value->type);
  return narrowed(c, unary_expr(c, at, op, value), scalar);
}

Expr *glsl_binary(Checker *checker, Position at, Operator op, Expr *left, Expr *right) {
  Compilation *c = checker->c;
  if (!is_numeric(left->type) || !is_numeric(right->type))
    return binary_expr(checker, at, op, left, right);
  const Type *scalar = operator_shifts(op) ? type_scalar(left->type) : common_scalar(left, right);
  if (operator_compares(op) || (type_has_integers(scalar) && !operator_shifts(op))) {
    left = convert_explicitly(c, left, scalar);
    right = convert_explicitly(c, right, scalar);
  }
  return narrowed(c, binary_expr(checker, at, op, left, right), scalar);
}

// Code that the constants rule out may have a constant index that is bad, so that is left to the usual check.
Expr *glsl_index(Checker *checker, const Expr *base, Expr *index) {
  if (!checker->declarations->is_specialized || !index->constant || !type_is_integer(index->type) ||
      !base->type)
    return index;
  ExactInteger position = constant_exact(index->constant);
  bool is_good = position >= 0 && position < base->type->count;
  return is_good ? index : new_expr(checker->c, EXPR_CONVERT, index->at, index->type, index, NULL);
}

Expr *glsl_result(Compilation *c, Expr *expr) {
  if (expr->kind != EXPR_BINARY || !operator_compares(expr->op) || !is_numeric(expr->operands.items[0]->type))
    return firm(expr);
  Expr **operands = expr->operands.items; // of lessThan and its kin
  const Type *scalar = common_scalar(operands[0], operands[1]);
  for (int i = 0; i < 2; i++)
    operands[i] = convert_explicitly(c, operands[i], scalar);
  return fold_expr(c, expr);
}
