#include "compiler/lower/dots.h"

static Inst *factor(Builder *b, Inst *whole, uint32_t position, const Type *type) {
  if (whole->type->shape == SHAPE_VECTOR)
    return build_convert(b, build_extract(b, whole, position), type);
  Inst *at_top = build_with(b, OPERATOR_SHIFT_LEFT, whole, 24 - 8 * position);
  return build_convert(b, build_with(b, OPERATOR_SHIFT_RIGHT, at_top, 24), type);
}

static Inst *saturating_sum(Builder *b, Inst *first, Inst *second) {
  const Type *type = first->type;
  Inst *sum = build_binary(b, OPERATOR_ADD, first, second),
       *is_negative = build_with(b, OPERATOR_LESS, second, 0);
  Inst *wrapped = build_binary(b, OPERATOR_XOR, build_binary(b, OPERATOR_LESS, sum, first), is_negative);
  Inst *limit =
      build_select(b, is_negative, build_identity(b, FAMILY_MAX, type), build_identity(b, FAMILY_MIN, type));
  return build_select(b, wrapped, limit, sum);
}

Inst *build_integer_dot(Builder *b, const Type *type, uint32_t count, Inst *const *arguments) {
  Inst *sum = build_zero(b, type);
  for (uint32_t i = 0; i < (arguments[0]->type->count ? arguments[0]->type->count : 4); i++) {
    Inst *left = factor(b, arguments[0], i, type), *right = factor(b, arguments[1], i, type);
    sum = build_binary(b, OPERATOR_ADD, sum, build_binary(b, OPERATOR_MULTIPLY, left, right));
  }
  return count == 3 ? saturating_sum(b, sum, arguments[2]) : sum;
}
