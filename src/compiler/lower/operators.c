// Operators, constructors and GLSL's functions, on values.
#include "compiler/lower/dots.h"
#include "compiler/lower/lowering.h"

Inst *lower_unary(Lowering *l, Operator op, Inst *value) {
  Builder *b = &l->scope.b;
  if (value->type->shape != SHAPE_MATRIX)
    return build_unary(b, op, value);
  Inst *columns[4];
  for (uint32_t i = 0; i < value->type->count; i++)
    columns[i] = build_unary(b, op, build_extract(b, value, i));
  return build_construct(b, value->type, columns);
}

// The sum of the products of their parts: a dot product, or a matrix times a vector.
static Inst *sum_of_products(Builder *b, Inst *left, Inst *right) {
  Inst *sum = NULL;
  for (uint32_t i = 0; i < type_components(right->type); i++) {
    Inst *part = build_extract(b, left, i);
    Inst *product = build_binary(b, OPERATOR_MULTIPLY, part, build_extract(b, right, i));
    sum = sum ? build_binary(b, OPERATOR_ADD, sum, product) : product;
  }
  return sum;
}

static Inst *linear_product(Builder *b, Inst *left, Inst *right) {
  if (right->type->shape == SHAPE_VECTOR)
    return sum_of_products(b, left, right);
  Inst *parts[4] = {0};
  for (uint32_t i = 0; i < right->type->count; i++)
    parts[i] = sum_of_products(b, left, build_extract(b, right, i));
  const Type *scalar = type_scalar(left->type);
  uint32_t columns = right->type->count;
  return build_construct(b,
                         left->type->shape == SHAPE_VECTOR
                             ? type_vector(scalar, columns)
                             : type_matrix(scalar, columns, left->type->element->count),
                         parts);
}

Inst *lower_binary(Lowering *l, Operator op, Inst *left, Inst *right) {
  Builder *b = &l->scope.b;
  const Type *matrix = left->type->shape == SHAPE_MATRIX ? left->type : right->type;
  if (matrix->shape == SHAPE_MATRIX) {
    if (op == OPERATOR_MULTIPLY && left->type->shape != SHAPE_SCALAR && right->type->shape != SHAPE_SCALAR)
      return linear_product(b, left, right);
    Inst *columns[4];
    for (uint32_t i = 0; i < matrix->count; i++) {
      Inst *column = build_extract(b, left, i);
      columns[i] = build_binary(b, op, column, build_extract(b, right, i));
    }
    return build_construct(b, matrix, columns);
  }
  if (operator_divides(op) && type_has_integers(right->type) && !l->is_support) {
    Inst *is_good = build_all(b, build_with(b, OPERATOR_NOT_EQUAL, right, 0));
    if (!equals_integer(is_good, 1))
      build(b, OP_ASSERT, NULL, 1, &is_good)->fault = new_fault(
          l->unit, ERROR_ARITHMETIC, b->at, "an integer is divided by zero, in cell " SHOW_CELL, NULL);
  }
  return build_binary(b, op, left, right);
}

static Inst *values_equal(Builder *b, Inst *left, Inst *right);

// Compares large values where they lie, and their arrays in loops.
static void compare_places(Builder *b, Inst *left, Inst *right, Inst *same) {
  const Type *type = left->type;
  if (!type_is_large(type)) {
    Inst *first = build_load(b, left), *equal = values_equal(b, first, build_load(b, right));
    build_store(b, same, build_binary(b, OPERATOR_AND, build_load(b, same), equal));
  } else if (type->element) {
    Inst *i;
    Builder body = build_for(b, build_uint(b, 0), type->count, 1, &i);
    Inst *first = build_element(&body, left, i);
    compare_places(&body, first, build_element(&body, right, i), same);
  } else {
    for (uint32_t i = 0; i < type->count; i++) {
      Inst *first = build_part(b, left, i);
      compare_places(b, first, build_part(b, right, i), same);
    }
  }
}

static Inst *values_equal(Builder *b, Inst *left, Inst *right) {
  if (type_is_plain(left->type))
    return build_all(b, build_binary(b, OPERATOR_EQUAL, left, right));
  Inst *equal = build_bool(b, true);
  if (type_is_large(left->type)) {
    Inst *same = build_temporary(b, equal), *first = build_temporary(b, left);
    compare_places(b, first, build_temporary(b, right), same);
    return build_load(b, same);
  }
  for (uint32_t i = 0; i < left->type->count; i++) {
    Inst *first = build_extract(b, left, i);
    equal = build_binary(b, OPERATOR_AND, equal, values_equal(b, first, build_extract(b, right, i)));
  }
  return equal;
}

Inst *lower_equality(Lowering *l, Operator op, Inst *left, Inst *right) {
  Builder *b = &l->scope.b;
  if (left->type->shape == SHAPE_SCALAR && right->type->shape == SHAPE_SCALAR)
    return build_binary(b, op, left, right);
  Inst *equal = values_equal(b, left, right);
  return op == OPERATOR_EQUAL ? equal : build_unary(b, OPERATOR_NOT, equal);
}

enum { MOST_SCALARS = 16 };

// Adds the value's scalars to the list, converted, until it has `wanted`.
static void add_scalars(Builder *b, Inst *value, const Type *scalar, Inst **list, uint32_t *count,
                        uint32_t wanted) {
  if (value->type->shape == SHAPE_SCALAR)
    list[(*count)++] = build_convert(b, value, scalar);
  for (uint32_t i = 0; i < value->type->count && *count < wanted; i++)
    add_scalars(b, build_extract(b, value, i), scalar, list, count, wanted);
}

// From one scalar for the diagonal, or from a matrix, which the identity fills out.
static Inst *matrix_entry(Builder *b, Inst *from, const Type *scalar, uint32_t column, uint32_t row) {
  if (from->type->shape == SHAPE_SCALAR)
    return column == row ? build_convert(b, from, scalar) : build_zero(b, scalar);
  if (column >= from->type->count || row >= from->type->element->count)
    return build_real(b, scalar, column == row);
  return build_convert(b, build_extract(b, build_extract(b, from, column), row), scalar);
}

Inst *lower_construct(Lowering *l, const Type *type, uint32_t count, Inst **arguments) {
  Builder *b = &l->scope.b;
  if (type->shape == SHAPE_ARRAY || type->shape == SHAPE_STRUCT)
    return build_construct(b, type, arguments);
  const Type *scalar = type_scalar(type), *first = arguments[0]->type;
  if (count == 1 && type_with_scalar(first, scalar) == type)
    return build_convert(b, arguments[0], scalar);
  if (count == 1 && first->shape == SHAPE_SCALAR && type->shape == SHAPE_VECTOR)
    return build_spread(b, build_convert(b, arguments[0], scalar), type->count);
  Inst *scalars[MOST_SCALARS] = {0}, *columns[4];
  uint32_t found = 0, wanted = type->size / scalar->size;
  uint32_t rows = type->shape == SHAPE_MATRIX ? type->element->count : 0;
  for (; rows && count == 1 && first->shape != SHAPE_VECTOR && found < wanted; found++)
    scalars[found] = matrix_entry(b, arguments[0], scalar, found / rows, found % rows);
  for (uint32_t i = 0; i < count && found < wanted; i++)
    add_scalars(b, arguments[i], scalar, scalars, &found, wanted);
  if (!rows)
    return build_construct(b, type, scalars);
  for (uint32_t i = 0; i < type->count; i++)
    columns[i] = build_construct(b, type->element, scalars + i * rows);
  return build_construct(b, type, columns);
}

static Inst *length_of(Builder *b, Inst *value) {
  if (value->type->shape == SHAPE_SCALAR)
    return build_builtin(b, "abs", value->type, 1, &value);
  return build_builtin(b, "sqrt", value->type->element, INSTS(sum_of_products(b, value, value)));
}

// Those that GLSL defines by arithmetic are written out, so that the rules for arithmetic hold for them too.
static Inst *call_builtin(Builder *b, const char *name, const Type *type, uint32_t count, Inst **arguments) {
  if (strcmp(name, "dot") == 0)
    return sum_of_products(b, arguments[0], arguments[1]);
  if (strcmp(name, "length") == 0)
    return length_of(b, arguments[0]);
  if (strcmp(name, "distance") == 0)
    return length_of(b, build_binary(b, OPERATOR_SUBTRACT, arguments[0], arguments[1]));
  if (strcmp(name, "mod") == 0) {
    Inst *quotient = build_binary(b, OPERATOR_DIVIDE, arguments[0], arguments[1]);
    Inst *whole = build_builtin(b, "floor", type, 1, &quotient);
    return build_binary(b, OPERATOR_SUBTRACT, arguments[0],
                        build_binary(b, OPERATOR_MULTIPLY, arguments[1], whole));
  }
  return build_builtin(b, name, type, count, arguments);
}

static const Type *without_halves(const Type *type) {
  return type_has_halves(type) ? type_with_scalar(type, TYPE_FLOAT) : type;
}

// Works in floats, and rounds once.
static Inst *call_widened(Builder *b, const char *name, const Type *type, uint32_t count, Inst **arguments) {
  Inst **wide = NEW_ARRAY(b->unit->c, Inst *, count);
  for (uint32_t i = 0; i < count; i++) {
    const Type *own = without_halves(arguments[i]->type);
    wide[i] = own == arguments[i]->type ? arguments[i]
              : is_place(arguments[i])  ? build_temporary(b, build_zero(b, own))
                                        : build_convert(b, arguments[i], TYPE_FLOAT);
  }
  // An exponent of 64 takes any half out of range, and leaves the float within it.
  if (strcmp(name, "ldexp") == 0)
    wide[1] = build_builtin(b, "clamp", wide[1]->type,
                            INSTS(wide[1], build_integer(b, TYPE_INT, -64), build_integer(b, TYPE_INT, 64)));
  Inst *result = call_builtin(b, name, without_halves(type), count, wide);
  for (uint32_t i = 0; i < count; i++)
    if (is_place(wide[i]) && wide[i] != arguments[i])
      build_store(b, arguments[i], build_convert(b, build_load(b, wide[i]), TYPE_HALF));
  return build_convert(b, result, type_scalar(type));
}

static Inst *call_with_halves(Builder *b, const char *name, const Type *type, uint32_t count,
                              Inst **arguments) {
  if (strstr(name, "BitsTo"))
    return build_bitcast(b, arguments[0], type_component(type));
  if (strcmp(name, "packFloat2x16") == 0)
    return build_builtin(b, "packUint2x16", type,
                         INSTS(build_bitcast(b, arguments[0], TYPE_VECTOR(UINT16, 1))));
  if (strcmp(name, "unpackFloat2x16") == 0)
    return build_bitcast(b, build_builtin(b, "unpackUint2x16", TYPE_VECTOR(UINT16, 2), 1, arguments),
                         TYPE_HALF);
  bool is_arithmetic = strcmp(name, "fma") == 0 || strcmp(name, "dot") == 0;
  return (is_arithmetic ? call_builtin : call_widened)(b, name, type, count, arguments);
}

Inst *lower_builtin(Lowering *l, const Expr *call, Inst **arguments) {
  Builder *b = &l->scope.b;
  const char *name = call->builtin->name;
  uint32_t count = call->operands.count;
  l->unit->uses_subgroups |= call->builtin->is_subgroup && !l->is_support;
  if (strcmp(name, "assumeEXT") == 0)
    return NULL;
  if (strcmp(name, "expectEXT") == 0)
    return arguments[0];
  if (strncmp(name, "dot", 3) == 0 && type_has_integers(call->type))
    return build_integer_dot(b, call->type, count, arguments);
  bool has_halves =
      call->type && count > 0 && (type_has_halves(call->type) || type_has_halves(arguments[0]->type));
  return (has_halves ? call_with_halves : call_builtin)(b, name, call->type, count, arguments);
}
