#include "compiler/check/internal.h"

#include "base/numbers.h"

Expr *new_expr(Compilation *c, ExprKind kind, Position at, const Type *type, Expr *first, Expr *second) {
  Expr *expr = NEW(c, Expr);
  *expr = (Expr){.kind = kind, .at = at, .type = type};
  if (first)
    PUSH(c, expr->operands, first);
  if (second)
    PUSH(c, expr->operands, second);
  return expr;
}

Expr *constant_expr(Compilation *c, Position at, const Constant *value) {
  Expr *expr = new_expr(c, EXPR_CONSTANT, at, value->type, NULL, NULL);
  expr->constant = value;
  return expr;
}

// Loose floats are worked out in double.
static const Constant *operand(const Expr *expr, uint32_t position) {
  const Expr *own = expr->operands.items[position];
  return expr->looseness == LOOSE_REAL && own->looseness == LOOSE_REAL ? own->exact : own->constant;
}

// The operand that runs after a constant first one, which may be that one itself; or -1 if all may run.
static int deciding_operand(const Expr *expr) {
  bool is_logical = expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR);
  if (!(is_logical || expr->kind == EXPR_CHOICE) || !operand(expr, 0))
    return -1;
  bool holds = operand(expr, 0)->number.integer;
  return is_logical ? holds == (expr->op == OPERATOR_AND) : holds ? 1 : 2;
}

static bool are_equal(Compilation *c, const Constant *left, const Constant *right) {
  if (left->type->shape == SHAPE_SCALAR)
    return constant_binary(c, OPERATOR_EQUAL, left, right)->number.integer;
  for (uint32_t i = 0; i < left->type->count; i++)
    if (!are_equal(c, constant_part(c, left, i), constant_part(c, right, i)))
      return false;
  return true;
}

static const Constant *fold_unary(Compilation *c, Operator op, const Constant *value) {
  Components components = components_of(c, value);
  for (uint32_t i = 0; i < components.count; i++)
    components.at[i] = constant_unary(c, op, components.at[i]);
  return constant_of_components(c, value->type, components.at);
}

bool is_matrix_product(Operator op, const Type *left, const Type *right) {
  return op == OPERATOR_MULTIPLY && left->shape != SHAPE_SCALAR && right->shape != SHAPE_SCALAR &&
         (left->shape == SHAPE_MATRIX || right->shape == SHAPE_MATRIX);
}

static const Constant *fold_binary(Compilation *c, Operator op, const Type *type, const Constant *left,
                                   const Constant *right) {
  if (type == TYPE_BOOL && (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL))
    return constant_integer(c, type, are_equal(c, left, right) == (op == OPERATOR_EQUAL));
  if (is_matrix_product(op, left->type, right->type))
    return fold_matrix_product(c, type, left, right);
  Components a = components_of(c, left), b = components_of(c, right), result = {0};
  for (uint32_t i = 0; i < larger(a.count, b.count); i++) {
    result.at[i] = constant_binary(c, op, a.at[a.count > 1 ? i : 0], b.at[b.count > 1 ? i : 0]);
    if (!result.at[i])
      return NULL;
  }
  return constant_of_components(c, type, result.at);
}

// From one scalar, or from another matrix.
static const Constant *fold_matrix(Compilation *c, const Type *type, const Constant *value) {
  bool from_scalar = value->type->shape == SHAPE_SCALAR;
  const Constant *diagonal = from_scalar ? value : constant_integer(c, TYPE_INT, 1);
  const Constant *zero = constant_zero(c, TYPE_INT);
  Components components = {0};
  for (uint32_t column = 0; column < type->count; column++)
    for (uint32_t row = 0; row < type->element->count; row++) {
      bool is_given = !from_scalar && column < value->type->count && row < value->type->element->count;
      components.at[components.count++] = is_given ? constant_part(c, constant_part(c, value, column), row)
                                          : column == row ? diagonal
                                                          : zero;
    }
  return constant_of_components(c, type, components.at);
}

static const Constant *fold_construct(Compilation *c, const Expr *expr) {
  const Type *type = expr->type;
  uint32_t count = expr->operands.count;
  if (type->shape == SHAPE_ARRAY || type->shape == SHAPE_STRUCT) {
    const Constant **parts = NEW_ARRAY(c, const Constant *, count);
    for (uint32_t i = 0; i < count; i++)
      parts[i] = operand(expr, i);
    return constant_of_parts(c, type, parts);
  }
  if (type->shape == SHAPE_MATRIX && count == 1 && operand(expr, 0)->type->shape != SHAPE_VECTOR)
    return fold_matrix(c, type, operand(expr, 0));
  Components all = {0};
  for (uint32_t i = 0; i < count; i++) {
    Components own = components_of(c, operand(expr, i));
    for (uint32_t k = 0; k < own.count && all.count < MAX_COMPONENTS; k++)
      all.at[all.count++] = own.at[k];
  }
  while (all.count < type_components(type))
    all.at[all.count++] = all.at[0];
  return constant_of_components(c, type, all.at);
}

static const Constant *fold_swizzle(Compilation *c, const Expr *expr, const Type *type) {
  Components all = components_of(c, operand(expr, 0)), picked = {0};
  for (uint32_t i = 0; i < type_components(type); i++)
    picked.at[i] = all.at[expr->components[i]];
  return constant_of_components(c, type, picked.at);
}

static const Constant *fold_call(Compilation *c, const Expr *expr, const Type *type) {
  const Constant *arguments[MAX_BUILTIN_ARGUMENTS] = {0};
  for (uint32_t i = 0; i < expr->operands.count; i++)
    arguments[i] = operand(expr, i);
  return fold_builtin(c, expr->builtin->name, type, arguments, expr->operands.count);
}

static const Constant *evaluate(Compilation *c, const Expr *expr, const Type *type) {
  int deciding = deciding_operand(expr);
  if (deciding >= 0)
    return operand(expr, (uint32_t)deciding);
  for (uint32_t i = 0; i < expr->operands.count; i++)
    if (!operand(expr, i))
      return NULL;
  switch (expr->kind) {
  case EXPR_INDEX:
    return constant_part(c, operand(expr, 0), (uint32_t)operand(expr, 1)->number.integer);
  case EXPR_FIELD:
    return constant_part(c, operand(expr, 0), expr->position);
  case EXPR_SWIZZLE:
    return fold_swizzle(c, expr, type);
  case EXPR_CONVERT:
    return constant_convert(c, operand(expr, 0), type);
  case EXPR_CONSTRUCT:
    return fold_construct(c, expr);
  case EXPR_UNARY:
    return fold_unary(c, expr->op, operand(expr, 0));
  case EXPR_BINARY:
    return fold_binary(c, expr->op, type, operand(expr, 0), operand(expr, 1));
  case EXPR_COMMA:
    return operand(expr, 1);
  case EXPR_BUILTIN:
    return fold_call(c, expr, type);
  default:
    return NULL;
  }
}

Expr *fold_expr(Compilation *c, Expr *expr) {
  if (expr->looseness == LOOSE_REAL) {
    expr->exact = evaluate(c, expr, type_with_scalar(expr->type, TYPE_DOUBLE));
    expr->constant = expr->exact ? constant_convert(c, expr->exact, expr->type) : NULL;
  } else if (expr->type) {
    expr->constant = evaluate(c, expr, expr->type);
  }
  return expr;
}

void refuse_zero_division(Compilation *c, const Expr *expr) {
  if (expr->constant)
    return;
  if (expr->kind == EXPR_BINARY && operator_divides(expr->op) && operand(expr, 0) && operand(expr, 1))
    fail(c, expr->at, NULL, "this constant divides by zero");
  int deciding = deciding_operand(expr);
  for (uint32_t i = 0; i < expr->operands.count; i++)
    if (deciding < 0 || i == (uint32_t)deciding)
      refuse_zero_division(c, expr->operands.items[i]);
}
