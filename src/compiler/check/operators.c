#include "compiler/check/internal.h"

static bool is_bitwise(Operator op) {
  return op == OPERATOR_COMPLEMENT || (op >= OPERATOR_SHIFT_LEFT && op <= OPERATOR_BIT_XOR);
}

static bool takes(Operator op, const Type *type) {
  if (op == OPERATOR_NOT || op >= OPERATOR_AND)
    return type == TYPE_BOOL;
  return is_bitwise(op) || op == OPERATOR_REMAINDER ? type_has_integers(type) : is_numeric(type);
}

static const char *operand_hint(Compilation *c, Operator op, const Type *left, const Type *right) {
  const OperatorInfo *info = &OPERATOR_INFO[op];
  bool has_float = left->number == NUMBER_FLOAT || right->number == NUMBER_FLOAT;
  bool has_bool = left->number == NUMBER_BOOL || right->number == NUMBER_BOOL;
  if (has_float && op == OPERATOR_BIT_XOR)
    return "'^' takes integers; a power is pow(x, y)";
  if (has_float && op == OPERATOR_REMAINDER)
    return "'%' takes integers; the remainder of floats is mod(x, y)";
  if (op == OPERATOR_NOT || op >= OPERATOR_AND) {
    if (left->shape == SHAPE_VECTOR || right->shape == SHAPE_VECTOR)
      return op == OPERATOR_NOT ? "for each component, write not(v)" : "use any(v) or all(v)";
    return "it takes bools: compare a number, as in x != 0";
  }
  if (left == TYPE_BOOL && right == TYPE_BOOL && is_bitwise(op))
    return "bools take !, &&, || and ^^";
  if (right == TYPE_BOOL && (op == OPERATOR_BIT_AND || op == OPERATOR_BIT_OR || op == OPERATOR_BIT_XOR))
    return "a comparison binds more tightly, so write (x & 1) == 0; or else convert the bool with int(b)";
  if (has_bool)
    return "a bool is not a number: int(b) is 0 or 1";
  if (info->per_component && (left->shape == SHAPE_VECTOR || right->shape == SHAPE_VECTOR))
    return format(c, "%s(a, b) compares each component of two vectors", info->per_component);
  return has_float && is_bitwise(op) ? "it takes integers: a conversion is written int(x)" : NULL;
}

static _Noreturn void refuse_operands(Compilation *c, Position at, Operator op, const Expr *left,
                                      const Expr *right) {
  fail(c, at, operand_hint(c, op, left->type, right->type), "'%s' cannot take %s and %s",
       OPERATOR_INFO[op].symbol, left->type->name, right->type->name);
}

static Expr *finish(Compilation *c, Expr *made, Operator op, Meeting meeting) {
  made->op = op;
  made->looseness = meeting.looseness;
  made->fallback = meeting.fallback;
  made->may_be_negative = op == OPERATOR_NEGATE || op == OPERATOR_COMPLEMENT || op == OPERATOR_SUBTRACT;
  for (uint32_t i = 0; i < made->operands.count; i++)
    made->may_be_negative |= made->operands.items[i]->may_be_negative;
  return fold_expr(c, made);
}

Expr *unary_expr(Compilation *c, Position at, Operator op, Expr *value) {
  if (op == OPERATOR_PLUS && !is_numeric(value->type)) // glslang lets this pass
    return convert_explicitly(c, value, type_scalar(value->type));
  if (!takes(op, value->type))
    fail(c, at, operand_hint(c, op, value->type, value->type), "'%s' cannot take %s",
         OPERATOR_INFO[op].symbol, value->type->name);
  if (value->looseness == LOOSE_INTEGER)
    return loose_arithmetic(c, at, op, value, NULL);
  Meeting meeting = meeting_of(op, &value, 1);
  value = with_scalar(c, value, meeting.scalar);
  return finish(c, new_expr(c, EXPR_UNARY, at, value->type, value, NULL), op, meeting);
}

static bool shapes_agree(Operator op, const Type *left, const Type *right) {
  if (is_matrix_product(op, left, right))
    return left->count == (right->shape == SHAPE_MATRIX ? right->element : right)->count;
  return right->shape == SHAPE_SCALAR ||
         (left->shape == SHAPE_SCALAR ? !operator_shifts(op) : is_same_shape(left, right));
}

// As a type of any scalar.
static const Type *result_shape(Operator op, const Type *left, const Type *right) {
  if (!is_matrix_product(op, left, right))
    return left->shape == SHAPE_SCALAR ? right : left;
  if (right->shape == SHAPE_VECTOR)
    return left->element;
  return left->shape == SHAPE_VECTOR ? type_vector(TYPE_FLOAT, right->count)
                                     : type_matrix(TYPE_FLOAT, right->count, left->element->count);
}

// Leaves the operands as they are.
static const Type *arithmetic_type(Compilation *c, Position at, Operator op, Expr *left, Expr *right,
                                   Meeting *meeting) {
  if (!takes(op, left->type) || !takes(op, right->type) || !shapes_agree(op, left->type, right->type))
    refuse_operands(c, at, op, left, right);
  *meeting = meeting_of(op, (Expr *[]){left, right}, operator_shifts(op) ? 1 : 2);
  return type_with_scalar(result_shape(op, left->type, right->type), meeting->scalar);
}

static Expr *right_operand(Compilation *c, Operator op, Expr *right, const Type *scalar) {
  return with_scalar(c, right, operator_shifts(op) ? promoted(type_scalar(right->type)) : scalar);
}

// The scalar in which an operand is compared with the other, which is already settled unless it is loose too.
static const Type *compared_as(Operator op, const Expr *operand, const Expr *other) {
  const Type *own = promoted(type_scalar(operand->type)), *beside = promoted(type_scalar(other->type));
  switch (operand->looseness) {
  case LOOSE_INTEGER:
    return type_holds(beside, constant_exact(operand->exact)) || gives_bits(operand, op, beside) ? beside
                                                                                                 : own;
  case LOOSE_TREE:
    return type_has_integers(beside) && beside->size > own->size
               ? (operand->may_be_negative ? TYPE_INT64 : beside)
               : own;
  case LOOSE_REAL:
    if (operand->constant &&
        (type_has_integers(beside) || (other->looseness == LOOSE_REAL && other->constant)))
      return TYPE_DOUBLE;
    return beside == TYPE_DOUBLE ? beside : own;
  default:
    return own;
  }
}

// Floats settle first, and a pattern before a plain integer.
static int settling_order(const Expr *operand) {
  return operand->looseness != LOOSE_INTEGER ? 0 : operand->is_pattern && operand->type != TYPE_INT ? 1 : 2;
}

static Expr *compare(Compilation *c, Position at, Operator op, const Type *type, Expr *left, Expr *right) {
  Expr *made = new_expr(c, EXPR_BINARY, at, type, left, right);
  Expr **operands = made->operands.items;
  int first = settling_order(right) < settling_order(left);
  for (int turn = 0; turn < 2 && is_numeric(left->type); turn++) {
    int own = first ^ turn;
    const Type *scalar = left->type->shape == SHAPE_MATRIX ? meeting_of(op, operands, 2).scalar
                                                           : compared_as(op, operands[own], operands[!own]);
    operands[own] = convert_explicitly(c, operands[own], scalar);
  }
  made->op = op;
  return fold_expr(c, made);
}

Expr *comparison_expr(Compilation *c, Position at, Operator op, Expr *left, Expr *right) {
  return compare(c, at, op, type_vector(TYPE_BOOL, left->type->count), left, right);
}

static bool can_compare(Operator op, const Type *left, const Type *right) {
  bool tests_equality = op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL;
  if (!is_numeric(left) || !is_numeric(right))
    return tests_equality && left == right;
  return is_same_shape(left, right) && (tests_equality || left->shape == SHAPE_SCALAR);
}

Expr *binary_expr(Checker *checker, Position at, Operator op, Expr *left, Expr *right) {
  Compilation *c = checker->c;
  if (operator_compares(op)) {
    if (!can_compare(op, left->type, right->type))
      refuse_operands(c, at, op, left, right);
    if (left->constant && right->constant)
      count_operations(checker, at, left->type->size / left->type->grain - 1);
    return compare(c, at, op, TYPE_BOOL, left, right);
  }
  Meeting meeting;
  const Type *type = arithmetic_type(c, at, op, left, right, &meeting);
  bool are_loose = left->looseness == LOOSE_INTEGER && right->looseness == LOOSE_INTEGER;
  Expr *exact = are_loose ? loose_arithmetic(c, at, op, left, right) : NULL;
  if (exact)
    return exact;
  left = with_scalar(c, left, meeting.scalar);
  right = right_operand(c, op, right, meeting.scalar);
  return finish(c, new_expr(c, EXPR_BINARY, at, type, left, right), op, meeting);
}

Expr *choice_expr(Compilation *c, Position at, Expr *condition, Expr *if_true, Expr *if_false) {
  if (condition->constant && if_true->looseness == LOOSE_INTEGER && if_false->looseness == LOOSE_INTEGER)
    return condition->constant->number.integer ? if_true : if_false;
  Meeting meeting = {0};
  if (if_true->type || if_false->type) {
    const Type *a = as_value(c, if_true)->type, *b = as_value(c, if_false)->type;
    if (is_numeric(a) && is_numeric(b) && is_same_shape(a, b)) {
      meeting = meeting_of(OPERATOR_NONE, (Expr *[]){if_true, if_false}, 2);
      if_true = with_scalar(c, if_true, meeting.scalar);
      if_false = with_scalar(c, if_false, meeting.scalar);
    } else if (a != b) {
      fail(c, at, NULL, "the two sides of ?: must have one type, not %s and %s", a->name, b->name);
    }
  }
  Expr *made = new_expr(c, EXPR_CHOICE, at, if_true->type, condition, if_true);
  PUSH(c, made->operands, if_false);
  return finish(c, made, OPERATOR_NONE, meeting);
}

Expr *assignment_expr(Compilation *c, Position at, Operator op, Expr *target, Expr *value) {
  if (op == OPERATOR_NONE)
    return new_expr(c, EXPR_ASSIGN, at, target->type, target, convert_implicitly(c, value, target->type, ""));
  Meeting meeting;
  Expr result = {.at = at, .type = arithmetic_type(c, at, op, target, value, &meeting)};
  result.fallback = meeting.fallback;
  if (value->looseness != LOOSE_INTEGER && value_rank(&result, target->type) == RANK_NONE)
    refuse_conversion(c, &result, target->type, format(c, " for '%s='", OPERATOR_INFO[op].symbol));
  // The low bits of anything but a quotient depend on no others.
  if (value->looseness == LOOSE_INTEGER && !operator_divides(op) && type_has_integers(target->type))
    meeting.scalar = promoted(type_scalar(target->type));
  Expr *made =
      new_expr(c, EXPR_ASSIGN, at, target->type, target, right_operand(c, op, value, meeting.scalar));
  made->op = op;
  made->operating = meeting.scalar;
  return made;
}
