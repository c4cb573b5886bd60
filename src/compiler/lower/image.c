// Between the four numbers that a shader sees in an image, and the texel that a vec holds.
#include "compiler/lower/lowering.h"

// What stands for 1.0, if floats are held in integers; or else 0.
static double full_scale(const Type *seen, const Type *held) {
  if (seen->number != NUMBER_FLOAT || held->number == NUMBER_FLOAT)
    return 0;
  return (double)((1 << (8 * held->grain - (held->number == NUMBER_SIGNED))) - 1);
}

static Inst *with_real(Builder *b, const char *function, Inst *value, double other) {
  return build_builtin(b, function, value->type, INSTS(value, build_real(b, value->type, other)));
}

Inst *lower_image_load(Lowering *l, const Type *seen, Inst *texel) {
  Builder *b = &l->scope.b;
  Inst *value = build_convert(b, build_load(b, texel), seen->element), *parts[4];
  double scale = full_scale(seen, texel->type);
  if (scale > 0)
    value = build_binary(b, OPERATOR_DIVIDE, value, build_real(b, TYPE_FLOAT, scale));
  if (scale > 0 && texel->type->number == NUMBER_SIGNED)
    value = with_real(b, "max", value, -1);
  for (uint32_t i = 0; i < 4; i++)
    parts[i] = i < type_components(value->type) ? build_extract(b, value, i)
                                                : build_convert(b, build_uint(b, i == 3), seen->element);
  return build_construct(b, seen, parts);
}

void lower_image_store(Lowering *l, Inst *texel, Inst *seen) {
  Builder *b = &l->scope.b;
  const Type *held = type_component(texel->type);
  double scale = full_scale(seen->type, held);
  Inst *parts[4];
  for (uint32_t i = 0; i < type_components(texel->type); i++) {
    Inst *part = build_extract(b, seen, i);
    if (scale > 0) {
      Inst *clamped =
          with_real(b, "max", with_real(b, "min", part, 1), held->number == NUMBER_SIGNED ? -1 : 0);
      part = build_select(b, build_binary(b, OPERATOR_EQUAL, part, part), clamped, build_zero(b, TYPE_FLOAT));
      part = build_binary(b, OPERATOR_MULTIPLY, part, build_real(b, TYPE_FLOAT, scale));
      part = build_builtin(b, "roundEven", TYPE_FLOAT, 1, &part);
    }
    parts[i] = build_convert(b, part, held);
  }
  build_store(b, texel, build_construct(b, texel->type, parts));
}
