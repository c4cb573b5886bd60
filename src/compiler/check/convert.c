// Conversions, and the types in which operands meet: "Numbers" in docs/kernels.md.
#include "compiler/check/internal.h"

Scalar scalar_of(const Type *type) {
  Scalar scalar = 0;
  while (VECTOR_TYPES[scalar] != type_scalar(type))
    scalar++;
  return scalar;
}

bool is_numeric(const Type *type) {
  return type->number != NUMBER_NONE && type->number != NUMBER_BOOL;
}

bool is_same_shape(const Type *a, const Type *b) {
  if (a->number == NUMBER_NONE || a->shape != b->shape)
    return a == b;
  return a->count == b->count && (a->shape != SHAPE_MATRIX || a->element->count == b->element->count);
}

static bool is_narrow(const Type *type) {
  return type_has_integers(type) && type->grain < 4;
}

static bool is_long(const Type *type) {
  return type_has_integers(type) && type->grain == 8;
}

const Type *promoted(const Type *type) {
  return is_narrow(type) ? type_with_scalar(type, TYPE_INT) : type;
}

// The scalar to which both convert. The first may be NULL.
static const Type *joined(const Type *a, const Type *b) {
  if (!a)
    return b;
  const Type *later = scalar_of(a) > scalar_of(b) ? a : b;
  if (later->number != NUMBER_FLOAT)
    return later;
  return a->size == 8 || b->size == 8 ? TYPE_DOUBLE : a->size == 4 || b->size == 4 ? TYPE_FLOAT : later;
}

Rank type_rank(const Type *from, const Type *to) {
  if (from == to)
    return RANK_EXACT;
  if (!is_numeric(from) || !is_numeric(to) || !is_same_shape(from, to))
    return RANK_NONE;
  from = type_scalar(from);
  to = type_scalar(to);
  if (joined(from, to) == to)
    return to == promoted(from) || from->number == NUMBER_FLOAT ? RANK_PROMOTION : RANK_CONVERSION;
  bool narrows = to == TYPE_HALF || (is_narrow(to) && type_has_integers(from));
  return narrows && from->size < 8 ? RANK_NARROWING : RANK_NONE;
}

static Rank loose_integer_rank(const Expr *loose, const Type *to) {
  ExactInteger value = constant_exact(loose->exact);
  if (to == loose->type)
    return RANK_EXACT;
  if (to->shape != SHAPE_SCALAR || to == TYPE_BOOL)
    return RANK_NONE;
  if (to->size < 4)
    return RANK_NARROWING;
  // As in GLSL, a negative number wraps to an unsigned type.
  if (to->number == NUMBER_FLOAT || type_holds(to, value) ||
      type_holds(type_integer(NUMBER_SIGNED, to->size), value))
    return RANK_CONVERSION;
  if (to == TYPE_INT && gives_bits(loose, OPERATOR_BIT_OR, to))
    return RANK_PROMOTION; // GLSL's own type for it
  // Bits that were shifted out may be lost, but not bits that were written out.
  bool may_wrap = gives_bits(loose, OPERATOR_BIT_OR, to) || (loose->is_pattern && !loose->has_long_literal);
  return may_wrap ? RANK_FALLBACK : RANK_NONE;
}

Rank value_rank(const Expr *value, const Type *to) {
  if (value->looseness == LOOSE_INTEGER)
    return loose_integer_rank(value, to);
  Rank rank = type_rank(value->type, to);
  if (rank < RANK_FALLBACK || !value->fallback)
    return rank;
  Rank onwards = type_rank(type_with_scalar(value->type, value->fallback), to);
  return onwards == RANK_EXACT ? RANK_FALLBACK : onwards == RANK_NONE ? rank : RANK_NARROWING;
}

static void become_constant(Expr *expr, const Constant *value) {
  expr->kind = EXPR_CONSTANT;
  expr->operands.count = 0;
  expr->type = value->type;
  expr->constant = value;
}

static void redo_in_double(Expr *expr) {
  expr->looseness = FIRM;
  if (expr->constant) {
    become_constant(expr, expr->exact);
    return;
  }
  expr->type = type_with_scalar(expr->type, TYPE_DOUBLE);
  for (uint32_t i = 0; i < expr->operands.count; i++)
    if (expr->operands.items[i]->looseness == LOOSE_REAL)
      redo_in_double(expr->operands.items[i]);
}

static Expr *conversion(Compilation *c, Expr *value, const Type *scalar) {
  if (type_scalar(value->type) == scalar)
    return value;
  Expr *made = new_expr(c, EXPR_CONVERT, value->at, type_with_scalar(value->type, scalar), value, NULL);
  if (scalar == TYPE_FLOAT && type_has_integers(value->type) && !is_long(value->type))
    made->looseness = LOOSE_REAL;
  else if (type_has_integers(scalar) && value->looseness == LOOSE_TREE)
    made->looseness = LOOSE_TREE;
  made->may_be_negative = value->may_be_negative;
  return fold_expr(c, made);
}

static Expr *redo_in_64_bits(Compilation *c, Expr *tree, const Type *scalar) {
  if (tree->looseness == LOOSE_INTEGER) {
    become_constant(tree, constant_convert(c, tree->exact, scalar));
    return tree;
  }
  if (tree->kind == EXPR_CONVERT)
    return redo_in_64_bits(c, tree->operands.items[0], scalar);
  bool needs_sign = tree->may_be_negative && tree->type != TYPE_UINT64 &&
                    (operator_divides(tree->op) || tree->op == OPERATOR_SHIFT_RIGHT);
  tree->type = needs_sign ? TYPE_INT64 : scalar;
  uint32_t end = operator_shifts(tree->op) ? 1 : tree->operands.count;
  for (uint32_t i = tree->kind == EXPR_CHOICE; i < end; i++)
    tree->operands.items[i] = redo_in_64_bits(c, tree->operands.items[i], tree->type);
  return conversion(c, fold_expr(c, tree), scalar);
}

Expr *with_scalar(Compilation *c, Expr *value, const Type *scalar) {
  const Type *own = type_scalar(value->type);
  if (own == scalar)
    return value;
  if (value->looseness == LOOSE_INTEGER) {
    become_constant(value, constant_convert(c, value->exact, scalar));
    if (scalar == TYPE_FLOAT) {
      value->looseness = LOOSE_REAL;
      value->exact = constant_convert(c, value->exact, TYPE_DOUBLE);
    }
    return value;
  }
  if (value->looseness == LOOSE_TREE && is_long(scalar) && joined(own, scalar) == scalar)
    return redo_in_64_bits(c, value, scalar);
  if (value->looseness == LOOSE_REAL && (scalar == TYPE_DOUBLE || value->constant))
    redo_in_double(value);
  return conversion(c, value, scalar);
}

Expr *convert_explicitly(Compilation *c, Expr *value, const Type *scalar) {
  value = with_scalar(c, value, scalar);
  value->looseness = FIRM;
  value->fallback = NULL;
  value->root = NULL;
  return value;
}

void refuse_conversion(Compilation *c, const Expr *value, const Type *type, const char *purpose) {
  const Type *from = value->type;
  const char *hint = NULL;
  if (value->looseness == LOOSE_INTEGER && type_is_integer(type))
    hint = format(c, "the number does not fit: use a wider type, or %s(x) to wrap it", type->name);
  else if (type->number != NUMBER_NONE && (is_same_shape(from, type) || from->shape == SHAPE_SCALAR))
    hint = format(c, "a conversion is written %s(x)", type->name);
  else if (from->shape == SHAPE_VECTOR && type->number != NUMBER_NONE && type->shape != SHAPE_MATRIX &&
           from->count > type->count)
    hint = format(c, "pick from its components, as in v.%.*s", (int)type_components(type), "xyz");
  else if (strcmp(from->name, type->name) == 0)
    hint = "these are different structs of one name";
  fail(c, value->at, hint, "cannot convert from '%s' to '%s'%s", from->name, type->name, purpose);
}

Expr *convert_implicitly(Compilation *c, Expr *value, const Type *type, const char *purpose) {
  if (value_rank(value, type) == RANK_NONE)
    refuse_conversion(c, value, type, purpose);
  return with_scalar(c, value, type_scalar(type));
}

// The narrowest type that the result may go back to, for all that this loose integer has to say. In GLSL any
// literal of 32 bits is an int. That wraps a decimal one, which is harmless only in a hash or as a divisor.
static const Type *fallback_for(const Expr *loose, Operator op, bool is_right) {
  ExactInteger value = constant_exact(loose->exact);
  if (value >> 32 != 0 && value >> 32 != -1)
    return loose->type;
  bool mixes_bits = op == OPERATOR_MULTIPLY || (op >= OPERATOR_BIT_AND && op <= OPERATOR_BIT_XOR);
  if (loose->type == TYPE_INT || loose->is_pattern || mixes_bits || (is_right && operator_divides(op)))
    return TYPE_INT;
  return value > 0 ? TYPE_UINT : loose->type;
}

static void admit_loose_integer(Meeting *meeting, const Expr *loose, Operator op, bool is_right) {
  const Type *scalar = meeting->scalar = promoted(meeting->scalar);
  ExactInteger value = constant_exact(loose->exact);
  if (scalar == TYPE_HALF && !type_holds(scalar, value))
    meeting->scalar = meeting->fallback = TYPE_FLOAT;
  if (!type_has_integers(scalar))
    return;
  if (!type_holds(scalar, value) && !gives_bits(loose, op, scalar))
    meeting->scalar = joined(scalar, type_holds(TYPE_INT64, value) ? TYPE_INT64 : TYPE_UINT64);
  meeting->fallback = joined(meeting->fallback, fallback_for(loose, op, is_right));
}

Meeting meeting_of(Operator op, Expr *const *operands, uint32_t count) {
  Meeting meeting = {.looseness = LOOSE_TREE};
  const Type *natural = TYPE_INT; // of the loose integers, none of which is narrower
  bool has_signed = false;
  for (uint32_t i = 0; i < count; i++) {
    const Expr *operand = operands[i];
    const Type *own = type_scalar(operand->type);
    if (operand->looseness == LOOSE_INTEGER) {
      natural = joined(natural, own);
      continue;
    }
    meeting.scalar = joined(meeting.scalar, own);
    meeting.fallback = joined(meeting.fallback, operand->fallback ? operand->fallback : own);
    meeting.has_firm_float |= own->number == NUMBER_FLOAT && operand->looseness != LOOSE_REAL;
    has_signed |= own->number == NUMBER_SIGNED;
    if (operand->looseness != LOOSE_TREE)
      meeting.looseness = FIRM;
  }
  if (!meeting.scalar)
    meeting.scalar = natural;
  if (op != OPERATOR_NONE || (has_signed && meeting.scalar->number == NUMBER_UNSIGNED))
    meeting.scalar = promoted(meeting.scalar);
  for (uint32_t i = 0; i < count; i++)
    if (operands[i]->looseness == LOOSE_INTEGER)
      admit_loose_integer(&meeting, operands[i], op, i > 0);
  if (meeting.scalar == TYPE_FLOAT && !meeting.has_firm_float)
    meeting.looseness = LOOSE_REAL;
  if (meeting.fallback == meeting.scalar)
    meeting.fallback = NULL;
  return meeting;
}
