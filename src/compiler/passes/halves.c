// A device is left only what it is sure to round correctly: adding, multiplying and comparing halves, and
// converting them to and from floats. The rest goes by way of floats. One has over twice the digits of a
// half, so its result, rounded again, is the half's own.
#include "compiler/passes/halves.h"

#include "compiler/passes/passes.h"
#include "compiler/support/support.h"

static Inst *for_components(Builder *b, const char *name, Inst *value, const Type *scalar) {
  Inst *results[4];
  for (uint32_t i = 0; i < type_components(value->type); i++)
    results[i] = call_common(b, "float16", name, INSTS(build_extract(b, value, i)));
  return build_construct(b, type_with_scalar(value->type, scalar), results);
}

static Inst *widened(Builder *b, Inst *value) {
  return b->unit->device->quirks.misrounds_halves && value->kind != OP_CONSTANT
             ? for_components(b, "widen", value, TYPE_FLOAT)
             : build_convert(b, value, TYPE_FLOAT);
}

// An integer that a float would round is too large for a half.
static Inst *narrowed(Builder *b, Inst *value) {
  value = type_component(value->type) == TYPE_DOUBLE ? for_components(b, "rounded_to_odd", value, TYPE_FLOAT)
                                                     : build_convert(b, value, TYPE_FLOAT);
  return b->unit->device->quirks.misrounds_halves ? for_components(b, "narrow", value, TYPE_HALF)
                                                  : build_convert(b, value, TYPE_HALF);
}

static bool needs_floats(const Unit *unit, const Inst *inst) {
  bool computes = inst->kind == OP_UNARY || inst->kind == OP_BINARY || is_builtin(inst, "fma");
  return computes && type_has_halves(inst->operands[0]->type) &&
         (unit->device->quirks.misrounds_halves || is_binary(inst, OPERATOR_DIVIDE));
}

static Inst *in_floats(Builder *b, const Inst *inst) {
  Inst *wide = copy_inst(b->unit, inst);
  for (uint32_t i = 0; i < inst->count; i++)
    wide->operands[i] = widened(b, inst->operands[i]);
  if (!type_has_halves(inst->type))
    return build_pure(b, wide);
  wide->type = wide->operands[0]->type;
  return narrowed(b, build_pure(b, wide));
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  if (inst->kind != OP_CONVERT)
    return needs_floats(b->unit, inst) ? in_floats(b, inst) : inst;
  Inst *value = inst->operands[0];
  if (type_has_halves(value->type))
    return build_convert(b, widened(b, value), type_component(inst->type));
  return type_has_halves(inst->type) ? narrowed(b, value) : inst;
}

void define_halves(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
}
