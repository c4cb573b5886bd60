#include "runtime/arithmetic.h"

#include "base/numbers.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

const ArithmeticInfo ARITHMETIC_INFO[ARITHMETIC_COUNT] = {
    [ARITHMETIC_ADD] = {"__add", "+", 2},
    [ARITHMETIC_SUBTRACT] = {"__sub", "-", 2},
    [ARITHMETIC_MULTIPLY] = {"__mul", "*", 2},
    [ARITHMETIC_NEGATE] = {"__unm", "-", 1},
    [ARITHMETIC_FLOOR_DIVIDE] = {"__idiv", "//", 2},
    [ARITHMETIC_MODULO] = {"__mod", "%", 2},
    [ARITHMETIC_DIVIDE] = {"__div", "/", 2},
    [ARITHMETIC_POWER] = {"__pow", "^", 2},
    [ARITHMETIC_AND] = {"__band", "&", 2},
    [ARITHMETIC_OR] = {"__bor", "|", 2},
    [ARITHMETIC_XOR] = {"__bxor", "~", 2},
    [ARITHMETIC_NOT] = {"__bnot", "~", 1},
    [ARITHMETIC_SHIFT_LEFT] = {"__shl", "<<", 2},
    [ARITHMETIC_SHIFT_RIGHT] = {"__shr", ">>", 2},
};

static bool is_bitwise(Arithmetic operation) {
  return operation >= ARITHMETIC_AND;
}

static bool shifts(Arithmetic operation) {
  return operation >= ARITHMETIC_SHIFT_LEFT;
}

static bool floors(Arithmetic operation) {
  return operation == ARITHMETIC_FLOOR_DIVIDE || operation == ARITHMETIC_MODULO;
}

// The narrowest scalar that holds both, or else a double.
static const Type *promote(const Type *a, const Type *b) {
  if (a == TYPE_BOOL || b == TYPE_BOOL)
    return a == TYPE_BOOL ? b : a;
  if (a->number == b->number)
    return a->size >= b->size ? a : b;
  if (a->number > b->number) // signed, then unsigned, then float
    return promote(b, a);
  if (b->number == NUMBER_FLOAT)
    return a->size < b->size ? b : a->size == 2 ? TYPE_FLOAT : TYPE_DOUBLE;
  return a->size > b->size ? a : b->size < 8 ? type_integer(NUMBER_SIGNED, 2 * b->size) : TYPE_DOUBLE;
}

static const Type *result_scalar(Arithmetic operation, const Side *sides, uint32_t count) {
  const Type *scalar = TYPE_BOOL;
  bool has_number = false, gives_floats = operation == ARITHMETIC_DIVIDE || operation == ARITHMETIC_POWER;
  for (uint32_t i = 0; i < count; i++) {
    const Type *own = type_component(sides[i].type);
    has_number |= sides[i].parts != NULL;
    gives_floats |= sides[i].parts && own == TYPE_DOUBLE && !is_bitwise(operation);
    scalar = sides[i].parts ? scalar : promote(scalar, own);
  }
  if (gives_floats && scalar->number != NUMBER_FLOAT)
    return TYPE_DOUBLE;
  return scalar == TYPE_BOOL && (has_number || !is_bitwise(operation) || shifts(operation)) ? TYPE_INT64
                                                                                            : scalar;
}

// Of the result.
static bool count_components(Arithmetic operation, const Side *sides, uint32_t *count, Error *error) {
  const ArithmeticInfo *info = &ARITHMETIC_INFO[operation];
  *count = 1;
  for (uint32_t i = 0; i < info->sides; i++) {
    const Type *type = sides[i].type;
    if (type_component(type)->shape != SHAPE_SCALAR)
      return FAIL(error, ERROR_ARGUMENT,
                  "'%s' takes vecs of numbers or vectors, not of %s\nhint: take a field, or use :map",
                  info->symbol, type->name);
    if (*count > 1 && type->shape == SHAPE_VECTOR && type->count != *count)
      return FAIL(error, ERROR_ARGUMENT, "'%s' cannot join vectors of %u and of %u components", info->symbol,
                  *count, type->count);
    *count = (uint32_t)larger(*count, type_components(type));
  }
  return true;
}

#define WIDEN_FIRST(type) "\nhint: widen the vec first, as in v:map(\"x\", \"" type "\")"

static bool convert_number(const Side *side, uint32_t component, const Type *scalar, Number *value,
                           Error *error) {
  bool is_real = type_component(side->type) == TYPE_DOUBLE;
  *value = side->parts[side->type->shape == SHAPE_VECTOR ? component : 0];
  if (scalar->number == NUMBER_FLOAT) {
    value->real = is_real ? value->real : (double)value->integer;
    // Everyday numbers, such as a length to divide by, would become infinite.
    return scalar != TYPE_HALF || !isfinite(value->real) || isfinite(number_rounded(scalar, value->real)) ||
           FAIL(error, ERROR_ARGUMENT, "%.14g does not fit the type %s" WIDEN_FIRST("float"), value->real,
                scalar->name);
  }
  if (is_real && !(value->real == floor(value->real) && fabs(value->real) < 0x1p63))
    return FAIL(error, ERROR_ARGUMENT, "the number %g has no integer representation", value->real);
  value->integer = is_real ? (int64_t)value->real : value->integer;
  return number_load(scalar, value).integer == value->integer ||
         FAIL(error, ERROR_ARGUMENT, "%" PRId64 " does not fit the type %s" WIDEN_FIRST("int64_t"),
              value->integer, scalar->name);
}

// For one component, with both sides already of the scalar type, or for a shift's count of int64_t.
static const char *pattern_of(Arithmetic operation, const Type *scalar) {
  static const char *const PATTERNS[ARITHMETIC_COUNT] = {
      "%s + %s",        "%s - %s", "%s * %s",       "-%s",           "floor_divide(%s, %s)",
      "modulo(%s, %s)", "%s / %s", "power(%s, %s)", "%s & %s",       "%s | %s",
      "%s ^ %s",        "~%s",     "shift(%s, %s)", "shift(%s, -%s)"};
  static const char *const ON_BOOLS[ARITHMETIC_COUNT] = {
      [ARITHMETIC_AND] = "%s && %s", "%s || %s", "%s != %s", "!%s"};
  return (scalar == TYPE_BOOL ? ON_BOOLS : PATTERNS)[operation];
}

enum { SIDE_TEXT_SIZE = 40 };

static bool write_side(Arithmetic operation, const Side *sides, uint32_t which, uint32_t component,
                       Term *term, char text[SIDE_TEXT_SIZE], Error *error) {
  static const char *const PARTS[] = {".x", ".y", ".z", ".w"};
  const Side *side = &sides[which];
  const Type *scalar = type_component(term->type), *taken = scalar;
  bool is_divisor = which == 1 && floors(operation) && type_has_integers(scalar);
  if (shifts(operation))
    taken = which == 1 ? TYPE_INT64 : type_integer(NUMBER_UNSIGNED, scalar->size);
  if (!side->parts) {
    term->cannot_wait |= is_divisor;
    bool may_turn_negative = shifts(operation) && which == 1 && type_component(side->type) == TYPE_UINT64;
    snprintf(text, SIDE_TEXT_SIZE, may_turn_negative ? "%s(min(a%d%s, 64))" : "%s(a%d%s)", taken->name,
             which == 1 && !sides[0].parts, side->type->shape == SHAPE_VECTOR ? PARTS[component] : "");
    return true;
  }
  TermNumber *number = &term->numbers[term->number_count];
  number->type = taken;
  snprintf(text, SIDE_TEXT_SIZE, "k%u", term->number_count++);
  return convert_number(side, component, which == 1 ? taken : scalar, &number->value, error) &&
         (!is_divisor || number->value.integer != 0 ||
          FAIL(error, ERROR_ARITHMETIC, "an integer is divided by zero"));
}

static bool is_two(const Side *side) {
  return side->parts && (side->type == TYPE_INT64 ? side->parts->integer == 2
                                                  : side->type == TYPE_DOUBLE && side->parts->real == 2);
}

static bool write_text(Arithmetic operation, const Side *sides, Term *term, char *text, Error *error) {
  const Type *scalar = type_component(term->type);
  // The usual power is far too light to pay for the general one.
  bool squares = operation == ARITHMETIC_POWER && is_two(&sides[1]);
  char *end = put_text(text, term->type->name);
  for (uint32_t component = 0; component < type_components(term->type); component++) {
    char written[2][SIDE_TEXT_SIZE];
    for (uint32_t i = 0; i < ARITHMETIC_INFO[operation].sides - squares; i++)
      if (!write_side(operation, sides, i, component, term, written[i], error))
        return false;
    end = put_text(end, component == 0 ? "(" : ", ");
    end += snprintf(end, ARITHMETIC_TEXT_SIZE - (size_t)(end - text),
                    pattern_of(squares ? ARITHMETIC_MULTIPLY : operation, scalar), written[0],
                    written[!squares]);
  }
  put_text(end, ")");
  return true;
}

bool arithmetic_term(Arithmetic operation, const Side *sides, const GpuInfo *device, Term *term,
                     char text[ARITHMETIC_TEXT_SIZE], Error *error) {
  const ArithmeticInfo *info = &ARITHMETIC_INFO[operation];
  uint32_t components;
  if (!count_components(operation, sides, &components, error))
    return false;
  const Type *scalar = result_scalar(operation, sides, info->sides);
  if (is_bitwise(operation) && scalar->number == NUMBER_FLOAT)
    return FAIL(error, ERROR_ARGUMENT, "'%s' takes integers that one type can hold, not %s%s%s", info->symbol,
                sides[0].type->name, info->sides > 1 ? " and " : "",
                info->sides > 1 ? sides[1].type->name : "");
  *term = (Term){.type = type_vector(scalar, components), .text = text};
  term->cannot_wait = may_lack_type(device, scalar);
  for (uint32_t i = 0; i < info->sides; i++) {
    if (!sides[i].parts) {
      term->operands[term->operand_count++] = sides[i].type;
      term->cannot_wait |= may_lack_type(device, sides[i].type);
    }
  }
  return write_text(operation, sides, term, text, error);
}
