// Floats as CUDA has them by default. The only way to keep a driver from rearranging arithmetic also keeps it
// from fusing, so enki fuses for itself; and a GPU's own division and square root are only close.
#include "compiler/passes/halves.h"
#include "compiler/passes/passes.h"
#include "compiler/support/support.h"

#include <math.h>

static Inst *per_component(Builder *b, const char *name, const Inst *inst) {
  Inst *results[4], *operands[2];
  for (uint32_t component = 0; component < type_components(inst->type); component++) {
    for (uint32_t i = 0; i < inst->count; i++)
      operands[i] = build_extract(b, inst->operands[i], component);
    results[component] = call_common(b, "rounding", name, inst->count, operands);
  }
  return build_construct(b, inst->type, results);
}

// Dividing by a power of two is multiplying by another.
static Inst *exact_reciprocal(Builder *b, Inst *divisor) {
  for (uint32_t i = 0; i < type_components(divisor->type); i++) {
    int exponent;
    if (divisor->kind != OP_CONSTANT ||
        fabs(frexp(build_extract(b, divisor, i)->constant->number.real, &exponent)) != 0.5 ||
        exponent < -120 || exponent > 120)
      return NULL;
  }
  return build_binary(b, OPERATOR_DIVIDE, build_real(b, divisor->type, 1), divisor);
}

static Inst *round_correctly(Builder *b, Inst *inst, void *data) {
  (void)data;
  if (!inst->type || type_component(inst->type) != TYPE_FLOAT)
    return inst;
  bool fuses = !b->unit->device->quirks.splits_fma;
  if (is_builtin(inst, "sqrt"))
    return per_component(b, fuses ? "square_root" : "root_by_bits", inst);
  if (!is_binary(inst, OPERATOR_DIVIDE))
    return inst;
  Inst *reciprocal = exact_reciprocal(b, inst->operands[1]);
  return reciprocal ? build_binary(b, OPERATOR_MULTIPLY, inst->operands[0], reciprocal)
                    : per_component(b, fuses ? "divide" : "divide_by_bits", inst);
}

static Inst *fuse(Builder *b, Inst *inst, void *data) {
  (void)data;
  if (!(is_binary(inst, OPERATOR_ADD) || is_binary(inst, OPERATOR_SUBTRACT)) ||
      inst->type->number != NUMBER_FLOAT)
    return inst;
  for (int side = 1; side >= 0; side--) {
    Inst *product = inst->operands[side], *term = inst->operands[!side];
    if (!is_binary(product, OPERATOR_MULTIPLY) || product->uses > 1)
      continue;
    Inst *factor = product->operands[0];
    if (inst->op == OPERATOR_SUBTRACT)
      *(side ? &factor : &term) = build_unary(b, OPERATOR_NEGATE, side ? factor : term);
    return build_builtin(b, "fma", inst->type, INSTS(factor, product->operands[1], term));
  }
  return inst;
}

void define_floats(Unit *unit) {
  const GpuQuirks *quirks = &unit->device->quirks;
  define_halves(unit);
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; unit->is_exact && i < functions.count; i++) {
    Function *function = functions.items[i];
    if (quirks->estimates_division)
      rewrite_block(unit, function->body, round_correctly, NULL);
    count_uses(function);
    if (!quirks->splits_fma && !function->is_precise)
      rewrite_block(unit, function->body, fuse, NULL);
  }
}
