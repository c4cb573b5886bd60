#include "compiler/analyse/affine.h"

typedef struct {
  const Inst *nest;
  bool (*counts)(const Inst *loop, const Inst *nest);
  int left;
} Search;

bool is_from_outside(const Inst *inst, const Inst *loop) {
  return inst != loop && !lies_within(inst, loop);
}

static bool is_word(const Type *type) {
  return type == TYPE_INT || type == TYPE_UINT;
}

bool steps_evenly(const Inst *loop, const Inst *nest) {
  return (loop->op == OPERATOR_ADD || loop->op == OPERATOR_SUBTRACT) && is_word(loop->type) &&
         is_from_outside(loop->operands[0], nest) && is_from_outside(loop->operands[1], nest);
}

static bool search(Search *s, const Inst *inst) {
  if (--s->left < 0 || !is_word(inst->type))
    return false;
  if (is_from_outside(inst, s->nest))
    return true;
  if (inst->kind == OP_LOOP)
    return s->counts(inst, s->nest);
  bool multiplies = is_binary(inst, OPERATOR_MULTIPLY);
  bool scales = (multiplies || is_binary(inst, OPERATOR_SHIFT_LEFT)) &&
                (is_from_outside(inst->operands[1], s->nest) ||
                 (multiplies && is_from_outside(inst->operands[0], s->nest)));
  bool is_linear = scales || inst->kind == OP_CONVERT || is_binary(inst, OPERATOR_ADD) ||
                   is_binary(inst, OPERATOR_SUBTRACT) ||
                   (inst->kind == OP_UNARY && inst->op == OPERATOR_NEGATE);
  for (uint32_t i = 0; is_linear && i < inst->count; i++)
    is_linear = search(s, inst->operands[i]);
  return is_linear;
}

bool is_affine(const Inst *inst, const Inst *nest, bool (*counts)(const Inst *loop, const Inst *nest)) {
  enum { MOST_FOLLOWED = 48 };
  return search(&(Search){nest, counts, MOST_FOLLOWED}, inst);
}

Inst *build_affine(Builder *b, Inst *inst, const Inst *nest, const Inst *along) {
  bool is_fixed = is_from_outside(inst, nest);
  if (is_fixed || inst->kind == OP_LOOP)
    return along ? build_integer(b, TYPE_INT, inst == along)
                 : build_convert(b, is_fixed ? inst : inst->operands[0], TYPE_INT);
  // Of a product, one side is the scale. That is the right, if both could be.
  bool scales = is_binary(inst, OPERATOR_MULTIPLY) || is_binary(inst, OPERATOR_SHIFT_LEFT);
  uint32_t scale = scales ? is_from_outside(inst->operands[1], nest) : 2;
  Inst *operands[2] = {0};
  for (uint32_t i = 0; i < inst->count; i++)
    operands[i] = build_affine(b, inst->operands[i], nest, i == scale ? NULL : along);
  if (inst->kind == OP_BINARY)
    return build_binary(b, inst->op, operands[0], operands[1]);
  return inst->kind == OP_UNARY ? build_unary(b, inst->op, operands[0]) : operands[0];
}
