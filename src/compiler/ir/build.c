#include "compiler/ir/build.h"

#include "base/numbers.h"

#include <math.h>

Builder builder_in_hook(Unit *unit, Hook hook) {
  static const char *const NAMES[HOOK_COUNT] = {
      "start", "initialize", "end_row", "end_step",       "finish_registers",
      "merge", "reserve",    "flush",   "report_dropped", "settle"};
  if (!unit->hooks[hook])
    unit->hooks[hook] = new_function(unit, NAMES[hook], NULL);
  return builder_in(unit, unit->hooks[hook]);
}

static Inst *add(Builder *b, Inst *inst) {
  inst->at = b->at;
  insert_inst(b->block, b->before, inst);
  return inst;
}

Inst *build(Builder *b, Op kind, const Type *type, uint32_t count, Inst *const *operands) {
  return add(b, new_inst(b->unit, kind, type, count, operands));
}

Inst *build_pure(Builder *b, Inst *inst) {
  Inst *simpler = fold(b->unit, inst);
  return simpler ? simpler : add(b, inst);
}

Inst *build_integer(Builder *b, const Type *type, int64_t value) {
  return constant_inst(b->unit, constant_integer(b->unit->c, type, value));
}

Inst *build_real(Builder *b, const Type *type, double value) {
  return constant_inst(b->unit, constant_real(b->unit->c, type, value));
}

Inst *build_zero(Builder *b, const Type *type) {
  return constant_inst(b->unit, constant_zero(b->unit->c, type));
}

Inst *build_unary(Builder *b, Operator op, Inst *value) {
  if (op == OPERATOR_PLUS)
    return value;
  Inst *inst = new_inst(b->unit, OP_UNARY, value->type, 1, &value);
  inst->op = op;
  return build_pure(b, inst);
}

Inst *build_binary(Builder *b, Operator op, Inst *left, Inst *right) {
  uint32_t count = (uint32_t)larger(type_components(left->type), type_components(right->type));
  left = build_spread(b, left, count);
  right = build_spread(b, right, count);
  const Type *type = operator_compares(op) ? type_vector(TYPE_BOOL, count) : left->type;
  Inst *inst = new_inst(b->unit, OP_BINARY, type, INSTS(left, right));
  inst->op = op;
  return build_pure(b, inst);
}

Inst *build_with(Builder *b, Operator op, Inst *left, int64_t right) {
  return build_binary(b, op, left, build_integer(b, left->type, right));
}

Inst *build_convert(Builder *b, Inst *value, const Type *scalar) {
  // Ranges and indices are followed through scalars.
  if (value->kind == OP_CONSTRUCT && type_has_integers(value->type) && type_has_integers(scalar) &&
      value->type->element != scalar) {
    Inst *parts[4] = {0};
    for (uint32_t i = 0; i < value->count; i++)
      parts[i] = build_convert(b, value->operands[i], scalar);
    return build_construct(b, type_with_scalar(value->type, scalar), parts);
  }
  const Type *type = type_with_scalar(value->type, scalar);
  if (type == value->type)
    return value;
  if (type->shape != SHAPE_MATRIX)
    return build_pure(b, new_inst(b->unit, OP_CONVERT, type, 1, &value));
  Inst *columns[4];
  for (uint32_t i = 0; i < type->count; i++)
    columns[i] = build_convert(b, build_extract(b, value, i), scalar);
  return build_construct(b, type, columns);
}

Inst *build_bitcast(Builder *b, Inst *value, const Type *scalar) {
  const Type *bits = type_integer(NUMBER_UNSIGNED, scalar->size);
  const Type *type = type_with_scalar(value->type, scalar);
  if (value->type == type)
    return value;
  if (value->type->number == NUMBER_FLOAT)
    value = build(b, OP_BITCAST, type_with_scalar(type, bits), 1, &value);
  if (scalar->number != NUMBER_FLOAT)
    return build_convert(b, value, scalar);
  return build(b, OP_BITCAST, type, INSTS(build_convert(b, value, bits)));
}

Inst *build_select(Builder *b, Inst *condition, Inst *if_true, Inst *if_false) {
  const Type *type = if_true->type;
  int64_t holds;
  if (is_integer_constant(condition, &holds))
    return holds ? if_true : if_false;
  if (type_is_plain(type)) {
    condition = build_spread(b, condition, type_components(type));
    return build_pure(b, new_inst(b->unit, OP_SELECT, type, INSTS(condition, if_true, if_false)));
  }
  Inst **parts = NEW_ARRAY(b->unit->c, Inst *, type->count);
  for (uint32_t i = 0; i < type->count; i++) {
    Inst *first = build_extract(b, if_true, i);
    parts[i] = build_select(b, condition, first, build_extract(b, if_false, i));
  }
  return build_construct(b, type, parts);
}

Inst *build_construct(Builder *b, const Type *type, Inst *const *parts) {
  if (type->shape == SHAPE_SCALAR)
    return parts[0];
  return build_pure(b, new_inst(b->unit, OP_CONSTRUCT, type, type->count, parts));
}

Inst *build_extract(Builder *b, Inst *whole, uint32_t position) {
  if (whole->type->shape == SHAPE_SCALAR)
    return whole;
  Inst *inst = new_inst(b->unit, OP_EXTRACT, type_part(whole->type, position), 1, &whole);
  inst->position = position;
  return build_pure(b, inst);
}

Inst *build_spread(Builder *b, Inst *value, uint32_t count) {
  if (value->type->shape != SHAPE_SCALAR)
    return value;
  return build_construct(b, type_vector(value->type, count), (Inst *[]){value, value, value, value});
}

Inst *build_builtin(Builder *b, const char *name, const Type *type, uint32_t count, Inst *const *operands) {
  Inst *inst = build(b, OP_BUILTIN, type, count, operands);
  inst->builtin = builtin_named(name);
  if (!inst->builtin)
    fail_internally(b->unit->c, "there is no built-in %s", name);
  return inst;
}

Inst *build_all(Builder *b, Inst *value) {
  Inst *all = build_extract(b, value, 0);
  for (uint32_t i = 1; i < type_components(value->type); i++)
    all = build_binary(b, OPERATOR_AND, all, build_extract(b, value, i));
  return all;
}

Inst *build_element(Builder *b, Inst *place, Inst *index) {
  return build(b, OP_PART, place->type->element, INSTS(place, index));
}

Inst *build_part(Builder *b, Inst *place, uint32_t position) {
  if (place->type->shape == SHAPE_SCALAR)
    return place;
  return build(b, OP_PART, type_part(place->type, position),
               INSTS(place, build_integer(b, TYPE_INT, position)));
}

Inst *build_load(Builder *b, Inst *place) {
  return build(b, OP_LOAD, place->type, 1, &place);
}

void build_store(Builder *b, Inst *place, Inst *value) {
  build(b, OP_STORE, NULL, INSTS(place, value));
}

Inst *build_temporary(Builder *b, Inst *value) {
  Inst *place = new_variable(b->unit, STORAGE_LOCAL, "held", value->type)->place;
  build_store(b, place, value);
  return place;
}

Inst *build_call(Builder *b, Function *function, uint32_t count, Inst *const *arguments) {
  Inst *call = build(b, OP_CALL, function->returns, count, arguments);
  call->function = function;
  return call;
}

void build_return(Builder *b, Inst *value) {
  build(b, OP_RETURN, NULL, value != NULL, &value);
}

void build_synchronize(Builder *b, Among waits, Among orders) {
  Inst *inst = build(b, OP_SYNCHRONIZE, NULL, 0, NULL);
  inst->waits = waits;
  inst->orders = orders;
}

Builder build_if(Builder *b, Inst *condition) {
  return equals_integer(condition, 1) ? *b : builder_inside(b->unit, build(b, OP_IF, NULL, 1, &condition), 0);
}

Builder build_for(Builder *b, Inst *start, uint32_t end, uint32_t step, Inst **counter) {
  Inst *loop = *counter = build(b, OP_LOOP, TYPE_UINT, INSTS(start, build_uint(b, step)));
  loop->op = OPERATOR_ADD;
  loop->is_finite = true;
  Builder body = builder_inside(b->unit, loop, 0);
  build(&body, OP_WHILE, NULL, INSTS(build_with(&body, OPERATOR_LESS, loop, end)));
  return body;
}

Inst *written_operand(Builder *b, const Inst *atomic) {
  return atomic->count > 1 ? atomic->operands[1] : build_integer(b, atomic->operands[0]->type, 1);
}

Inst *family_operand(Builder *b, const Inst *atomic) {
  Inst *operand = written_operand(b, atomic);
  return ATOMIC_INFO[atomic->op].negates ? build_unary(b, OPERATOR_NEGATE, operand) : operand;
}

Inst *build_join(Builder *b, Family family, Inst *first, Inst *second) {
  static const Operator OPERATORS[] = {[FAMILY_ADD] = OPERATOR_ADD,
                                       [FAMILY_AND] = OPERATOR_BIT_AND,
                                       [FAMILY_OR] = OPERATOR_BIT_OR,
                                       [FAMILY_XOR] = OPERATOR_BIT_XOR};
  return OPERATORS[family]
             ? build_binary(b, OPERATORS[family], first, second)
             : build_builtin(b, family == FAMILY_MIN ? "min" : "max", first->type, INSTS(first, second));
}

Inst *build_identity(Builder *b, Family family, const Type *scalar) {
  if (scalar->number == NUMBER_FLOAT) // -0 is the one value that changes nothing when added
    return build_real(b, scalar, family == FAMILY_MIN ? INFINITY : family == FAMILY_MAX ? -INFINITY : -0.0);
  uint64_t sign = scalar->number == NUMBER_SIGNED ? (uint64_t)1 << (8 * scalar->size - 1) : 0;
  uint64_t bits = family == FAMILY_AND   ? UINT64_MAX
                  : family == FAMILY_MIN ? ~sign
                  : family == FAMILY_MAX ? sign
                                         : 0;
  return build_integer(b, scalar, (int64_t)bits);
}

Inst *build_atomic(Builder *b, Family family, Inst *place, Inst *operand) {
  Inst *atomic = build(b, OP_ATOMIC, place->type, INSTS(place, operand));
  atomic->op = family_operation(family);
  return atomic;
}

void build_merge(Builder *b, Function *function, Inst *place, Inst *operand) {
  Inst *atomic = build(b, OP_ATOMIC, NULL, INSTS(place, operand));
  atomic->op = ATOMIC_MERGE;
  atomic->function = function;
}

Inst *build_fields_like(Builder *b, Inst *whole, const Inst *place) {
  if (!is_field(place))
    return whole;
  return build_part(b, build_fields_like(b, whole, place->operands[0]),
                    (uint32_t)place->operands[1]->constant->number.integer);
}

Inst *build_is_below(Builder *b, Inst *index, Inst *length) {
  const Type *type = index->type->size == 8 ? TYPE_UINT64 : TYPE_UINT;
  Inst *bits = build_convert(b, index, type);
  return build_binary(b, OPERATOR_LESS, bits, build_convert(b, length, type));
}

Inst *build_fits(Builder *b, Inst *place) {
  Inst *fits = build_bool(b, true);
  for (; place->kind == OP_PART || place->kind == OP_KEY; place = place->operands[0])
    if (place->count == 3)
      fits = build_binary(b, OPERATOR_AND, place->operands[2], fits);
  return fits;
}

Inst *build_guarded(Builder *b, Inst *condition, const Inst *inst) {
  Inst *result = inst->type ? build_temporary(b, build_zero(b, inst->type)) : NULL;
  Builder guarded = build_if(b, condition);
  Inst *copy = add(&guarded, copy_inst(b->unit, inst));
  if (!result)
    return NULL;
  build_store(&guarded, result, copy);
  return build_load(b, result);
}

Inst *copy_inst(Unit *unit, const Inst *inst) {
  Inst *copy = new_inst(unit, inst->kind, inst->type, inst->count, inst->operands), fresh = *copy;
  *copy = *inst;
  copy->id = fresh.id;
  copy->operands = fresh.operands;
  memcpy(copy->inner, fresh.inner, sizeof copy->inner);
  copy->block = NULL;
  copy->replacement = NULL;
  return copy;
}
