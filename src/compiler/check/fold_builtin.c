// GLSL's functions on constants. Floats are worked out in double, and rounded once.
#include "compiler/check/internal.h"

#include "base/numbers.h"
#include "os/extensions.h"
#include "os/maths.h"

#include <math.h>

static void add_components(Compilation *c, const Constant *value, Components *components) {
  if (value->type->shape == SHAPE_SCALAR)
    components->at[components->count++] = value;
  for (uint32_t i = 0; i < value->type->count; i++)
    add_components(c, constant_part(c, value, i), components);
}

Components components_of(Compilation *c, const Constant *value) {
  Components components = {0};
  add_components(c, value, &components);
  return components;
}

const Constant *constant_of_components(Compilation *c, const Type *type, const Constant *const *components) {
  if (type->shape == SHAPE_SCALAR)
    return constant_convert(c, components[0], type);
  const Constant **parts = NEW_ARRAY(c, const Constant *, type->count);
  for (uint32_t i = 0; i < type->count; i++)
    parts[i] = constant_of_components(c, type->element, components + i * type_components(type->element));
  return constant_of_parts(c, type, parts);
}

// A scalar argument fills every component, so that it can stand beside a vector.
typedef struct {
  const Type *scalar;
  uint32_t count, rows;
  double real[MAX_COMPONENTS];
  ExactInteger integer[MAX_COMPONENTS];
} Values;

static uint32_t component_count(const Type *type) {
  return type->size / type_scalar(type)->size;
}

static Values values_of(Compilation *c, const Constant *value) {
  const Type *type = value->type;
  Components components = components_of(c, value);
  Values values = {.scalar = type_scalar(type), .count = components.count};
  values.rows = type->shape == SHAPE_MATRIX ? type->element->count : values.count;
  for (uint32_t i = 0; i < (values.count == 1 ? MAX_COMPONENTS : values.count); i++) {
    const Constant *component = components.at[i % values.count];
    bool is_real = type->number == NUMBER_FLOAT;
    values.integer[i] = is_real ? 0 : constant_exact(component);
    values.real[i] = is_real ? component->number.real : (double)values.integer[i];
  }
  return values;
}

static const Constant *constant_of_values(Compilation *c, const Type *type, const Values *values) {
  const Constant *components[MAX_COMPONENTS] = {0};
  for (uint32_t i = 0; i < component_count(type); i++) {
    Number number = type->number == NUMBER_FLOAT ? (Number){.real = values->real[i]}
                                                 : (Number){.integer = (int64_t)values->integer[i]};
    components[i] = constant_scalar(c, type_scalar(type), number);
  }
  return constant_of_components(c, type, components);
}

const Constant *fold_matrix_product(Compilation *c, const Type *type, const Constant *left,
                                    const Constant *right) {
  Values a = values_of(c, left), b = values_of(c, right), result = {0};
  uint32_t inner = b.rows, rows = a.count / inner;
  for (uint32_t i = 0; i < component_count(type); i++) {
    result.real[i] = -0.0;
    for (uint32_t k = 0; k < inner; k++)
      result.real[i] += a.real[k * rows + i % rows] * b.real[i / rows * inner + k];
  }
  return constant_of_values(c, type, &result);
}

// The functions that work on each component. `x` has that component of each argument.

static double real_sign(double x) {
  return x > 0 ? 1 : x < 0 ? -1 : x;
}

static double real_clamp(double x, double low, double high) {
  return fmin(fmax(x, low), high);
}

static double smooth(double t) {
  return t * t * (3 - 2 * t);
}

#define OF_REALS(X)                                                                                          \
  X(radians, x[0] * (PI / 180))                                                                              \
  X(degrees, x[0] * (180 / PI))                                                                              \
  X(sin, sin(x[0]))                                                                                          \
  X(cos, cos(x[0]))                                                                                          \
  X(tan, tan(x[0]))                                                                                          \
  X(asin, asin(x[0]))                                                                                        \
  X(acos, acos(x[0]))                                                                                        \
  X(atan, count == 1 ? atan(x[0]) : atan2(x[0], x[1]))                                                       \
  X(sinh, sinh(x[0]))                                                                                        \
  X(cosh, cosh(x[0]))                                                                                        \
  X(tanh, tanh(x[0]))                                                                                        \
  X(asinh, asinh(x[0]))                                                                                      \
  X(acosh, acosh(x[0]))                                                                                      \
  X(atanh, atanh(x[0]))                                                                                      \
  X(pow, pow(x[0], x[1]))                                                                                    \
  X(exp, exp(x[0]))                                                                                          \
  X(log, log(x[0]))                                                                                          \
  X(exp2, exp2(x[0]))                                                                                        \
  X(log2, log2(x[0]))                                                                                        \
  X(log10, log10(x[0]))                                                                                      \
  X(erf, erf(x[0]))                                                                                          \
  X(sqrt, sqrt(x[0]))                                                                                        \
  X(inversesqrt, 1 / sqrt(x[0]))                                                                             \
  X(abs, fabs(x[0]))                                                                                         \
  X(sign, real_sign(x[0]))                                                                                   \
  X(floor, floor(x[0]))                                                                                      \
  X(trunc, trunc(x[0]))                                                                                      \
  X(roundEven, nearbyint(x[0]))                                                                              \
  X(ceil, ceil(x[0]))                                                                                        \
  X(fract, x[0] - floor(x[0]))                                                                               \
  X(mod, x[0] - x[1] * floor(x[0] / x[1]))                                                                   \
  X(min, fmin(x[0], x[1]))                                                                                   \
  X(max, fmax(x[0], x[1]))                                                                                   \
  X(clamp, real_clamp(x[0], x[1], x[2]))                                                                     \
  X(mix, last == TYPE_BOOL ? x[x[2] != 0] : x[0] * (1 - x[2]) + x[1] * x[2])                                 \
  X(step, x[1] < x[0] ? 0 : 1)                                                                               \
  X(smoothstep, smooth(real_clamp((x[2] - x[0]) / (x[1] - x[0]), 0, 1)))                                     \
  X(isnan, isnan(x[0]) != 0)                                                                                 \
  X(isinf, isinf(x[0]) != 0)                                                                                 \
  X(fma, multiply_add(x[0], x[1], x[2]))                                                                     \
  X(ldexp, ldexp(x[0], (int)x[1]))                                                                           \
  X(matrixCompMult, x[0] * x[1])

// `last` is the scalar of the last argument. Gives false for another name.
static bool real_component(const char *name, const double *x, uint32_t count, const Type *last,
                           double *result) {
#define TRY_REAL(function, value)                                                                            \
  if (strcmp(name, #function) == 0)                                                                          \
    return *result = (value), true;
  OF_REALS(TRY_REAL)
  return false;
}

static ExactInteger integer_min(ExactInteger a, ExactInteger b) {
  return a < b ? a : b;
}

static ExactInteger integer_max(ExactInteger a, ExactInteger b) {
  return a > b ? a : b;
}

static int highest_bit(ExactInteger bits) {
  return bits ? (int)log2_down((uint64_t)bits) : -1;
}

static uint32_t reversed(uint32_t bits) {
  uint32_t result = 0;
  for (int i = 0; i < 32; i++)
    result = result << 1 | (bits >> i & 1);
  return result;
}

static bool is_field(ExactInteger offset, ExactInteger width) {
  return offset >= 0 && width >= 0 && offset + width <= 32;
}

static ExactInteger field_mask(ExactInteger offset, ExactInteger width) {
  return (((ExactInteger)1 << width) - 1) << offset;
}

static ExactInteger extracted(const ExactInteger *x, const Type *scalar) {
  ExactInteger field = (x[0] & field_mask(x[1], x[2])) >> x[1];
  bool is_negative = scalar->number == NUMBER_SIGNED && x[2] && field >> (x[2] - 1);
  return is_negative ? field - ((ExactInteger)1 << x[2]) : field;
}

static ExactInteger inserted(const ExactInteger *x) {
  ExactInteger mask = field_mask(x[2], x[3]);
  return (x[0] & ~mask) | ((ExactInteger)(uint32_t)x[1] << x[2] & mask);
}

// Each with when it is defined.
#define OF_INTEGERS(X)                                                                                       \
  X(abs, true, x[0] < 0 ? -x[0] : x[0])                                                                      \
  X(sign, true, (x[0] > 0) - (x[0] < 0))                                                                     \
  X(min, true, integer_min(x[0], x[1]))                                                                      \
  X(max, true, integer_max(x[0], x[1]))                                                                      \
  X(clamp, true, integer_min(integer_max(x[0], x[1]), x[2]))                                                 \
  X(mix, true, x[x[2] != 0])                                                                                 \
  X(bitCount, true, count_ones(scalar->size == 8 ? (uint64_t)x[0] : (uint32_t)x[0]))                         \
  X(findLSB, true, highest_bit(x[0] & -x[0]))                                                                \
  X(findMSB, true, highest_bit(x[0] < 0 ? ~x[0] : x[0]))                                                     \
  X(bitfieldReverse, true, reversed((uint32_t)x[0]))                                                         \
  X(bitfieldExtract, is_field(x[1], x[2]), extracted(x, scalar))                                             \
  X(bitfieldInsert, is_field(x[2], x[3]), inserted(x))

static bool integer_component(const char *name, const ExactInteger *x, const Type *scalar,
                              ExactInteger *result) {
#define TRY_INTEGER(function, is_defined, value)                                                             \
  if (strcmp(name, #function) == 0 && (is_defined))                                                          \
    return *result = (value), true;
  OF_INTEGERS(TRY_INTEGER)
  return false;
}

static bool fold_each_component(const char *name, const Values *arguments, uint32_t count, Values *result) {
  for (uint32_t i = 0; i < result->count; i++) {
    double reals[MAX_BUILTIN_ARGUMENTS] = {0};
    ExactInteger integers[MAX_BUILTIN_ARGUMENTS] = {0};
    for (uint32_t k = 0; k < count; k++) {
      reals[k] = arguments[k].real[i];
      integers[k] = arguments[k].integer[i];
    }
    if (arguments[0].scalar->number != NUMBER_FLOAT) {
      if (!integer_component(name, integers, arguments[0].scalar, &result->integer[i]))
        return false;
    } else if (real_component(name, reals, count, arguments[count - 1].scalar, &result->real[i])) {
      result->integer[i] = result->real[i] != 0;
    } else {
      return false;
    }
  }
  return true;
}

// The functions of whole vectors and matrices.

static double dot(const Values *a, const Values *b) {
  double sum = -0.0;
  for (uint32_t i = 0; i < a->count; i++)
    sum += a->real[i] * b->real[i];
  return sum;
}

static double distance(const Values *a, const Values *b) {
  Values difference = *a;
  for (uint32_t i = 0; i < a->count; i++)
    difference.real[i] -= b->real[i];
  return sqrt(dot(&difference, &difference));
}

static double refracted(const Values *x, uint32_t i) {
  double cosine = dot(&x[1], &x[0]), eta = x[2].real[0], k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? 0 : eta * x[0].real[i] - (eta * cosine + sqrt(k)) * x[1].real[i];
}

// The determinant of the columns and rows whose bits are set.
static double minor_of(const Values *matrix, unsigned columns, unsigned rows) {
  if (!columns)
    return 1;
  unsigned column = trailing_zeros(columns);
  double sum = 0, sign = 1;
  for (unsigned row = 0; row < matrix->rows; row++)
    if (rows >> row & 1) {
      sum += sign * matrix->real[column * matrix->rows + row] *
             minor_of(matrix, columns & ~(1U << column), rows & ~(1U << row));
      sign = -sign;
    }
  return sum;
}

static double determinant(const Values *matrix) {
  unsigned all = (1U << matrix->rows) - 1;
  return minor_of(matrix, all, all);
}

static double inverted(const Values *matrix, uint32_t column, uint32_t row) {
  unsigned all = (1U << matrix->rows) - 1;
  double cofactor = minor_of(matrix, all & ~(1U << row), all & ~(1U << column));
  return ((column + row) % 2 ? 0 - cofactor : cofactor) / determinant(matrix);
}

// Component `i` of the result, which is at `column` and `row` of a matrix.
#define OF_WHOLES(X)                                                                                         \
  X(length, sqrt(dot(x, x)))                                                                                 \
  X(distance, distance(&x[0], &x[1]))                                                                        \
  X(dot, dot(&x[0], &x[1]))                                                                                  \
  X(cross,                                                                                                   \
    x[0].real[(i + 1) % 3] * x[1].real[(i + 2) % 3] - x[0].real[(i + 2) % 3] * x[1].real[(i + 1) % 3])       \
  X(normalize, x->real[i] / sqrt(dot(x, x)))                                                                 \
  X(faceforward, dot(&x[2], &x[1]) < 0 ? x->real[i] : -x->real[i])                                           \
  X(reflect, x[0].real[i] - 2 * dot(&x[1], &x[0]) * x[1].real[i])                                            \
  X(refract, refracted(x, i))                                                                                \
  X(outerProduct, x[0].real[row] * x[1].real[column])                                                        \
  X(transpose, x->real[row * x->rows + column])                                                              \
  X(determinant, determinant(x))                                                                             \
  X(inverse, inverted(x, column, row))                                                                       \
  X(any, dot(x, x) > 0)                                                                                      \
  X(all, dot(x, x) == x->count)

static bool whole_component(const char *name, const Values *x, uint32_t i, uint32_t rows, double *result) {
  uint32_t column = i / rows, row = i % rows;
  OF_WHOLES(TRY_REAL)
  return false;
}

static bool fold_wholes(const char *name, const Values *arguments, Values *result) {
  for (uint32_t i = 0; i < result->count; i++) {
    if (!whole_component(name, arguments, i, result->rows, &result->real[i]))
      return false;
    result->integer[i] = result->real[i] != 0;
  }
  return true;
}

static bool is_bit_cast(const char *name) {
  return strstr(name, "BitsTo") || (strstr(name, "pack") && !strstr(name, "norm") && !strstr(name, "Half"));
}

// A constant does not keep the bits of a NaN.
static const Constant *bit_cast(Compilation *c, const Type *type, const Constant *value) {
  Components components = components_of(c, value);
  char *bytes = allocate(c, value->type->size);
  const Type *from = type_scalar(value->type), *to = type_scalar(type);
  for (uint32_t i = 0; i < components.count; i++) {
    if (from->number == NUMBER_FLOAT && isnan(components.at[i]->number.real))
      return NULL;
    number_store(from, components.at[i]->number, bytes + i * from->size);
  }
  for (uint32_t i = 0; i < type_components(type); i++) {
    Number number = number_load(to, bytes + i * to->size);
    if (to->number == NUMBER_FLOAT && isnan(number.real))
      return NULL;
    components.at[i] = constant_scalar(c, to, number);
  }
  return constant_of_components(c, type, components.at);
}

const Constant *fold_builtin(Compilation *c, const char *name, const Type *type,
                             const Constant *const *arguments, uint32_t count) {
  if (count == 0)
    return NULL;
  if (is_bit_cast(name))
    return bit_cast(c, type, arguments[0]);
  Values values[MAX_BUILTIN_ARGUMENTS] = {0}, result = {.count = component_count(type)};
  result.rows = type->shape == SHAPE_MATRIX ? type->element->count : result.count;
  for (uint32_t i = 0; i < count; i++)
    values[i] = values_of(c, arguments[i]);
  bool is_known = fold_each_component(name, values, count, &result) || fold_wholes(name, values, &result);
  return is_known ? constant_of_values(c, type, &result) : NULL;
}
