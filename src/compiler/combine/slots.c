#include "compiler/combine/slots.h"

#include "compiler/analyse/analyse.h"
#include "compiler/support/order.h"

// A sum of floats starts at -0, the one value that changes nothing when added.
static const Constant *identity_of(Compilation *c, Family family, const Type *type) {
  if (type->number == NUMBER_FLOAT)
    return constant_real(c, type, -0.0);
  uint64_t sign = type->number == NUMBER_SIGNED ? (uint64_t)1 << (8 * type->size - 1) : 0;
  uint64_t bits = family == FAMILY_AND   ? UINT64_MAX
                  : family == FAMILY_MIN ? ~sign
                  : family == FAMILY_MAX ? sign
                                         : 0;
  return constant_integer(c, type, (int64_t)bits);
}

static Function *join_function(Unit *unit, Family family, const Type *type) {
  static const Operator OPERATORS[] = {[FAMILY_ADD] = OPERATOR_ADD,
                                       [FAMILY_AND] = OPERATOR_BIT_AND,
                                       [FAMILY_OR] = OPERATOR_BIT_OR,
                                       [FAMILY_XOR] = OPERATOR_BIT_XOR};
  Function *join = new_function(unit, "join", type);
  Builder b = builder_in(unit, join);
  Inst *first = add_parameter(unit, join, type), *second = add_parameter(unit, join, type);
  build_return(&b, OPERATORS[family]
                       ? build_binary(&b, OPERATORS[family], first, second)
                       : build_builtin(&b, family == FAMILY_MIN ? "min" : "max", type, INSTS(first, second)));
  return join;
}

static Function *identity_test(Unit *unit, const Constant *identity) {
  Function *test = new_function(unit, "is_identity", TYPE_BOOL);
  Builder b = builder_in(unit, test);
  const Type *type = identity->type, *word = type_integer(NUMBER_UNSIGNED, type->size);
  Inst *bits = build_bitcast(&b, add_parameter(unit, test, type), word);
  uint64_t wanted =
      type->number == NUMBER_FLOAT ? (uint64_t)1 << (8 * type->size - 1) : (uint64_t)identity->number.integer;
  build_return(&b, build_with(&b, OPERATOR_EQUAL, bits, (int64_t)wanted));
  return test;
}

static const Type *scalar_of(const Gathering *g) {
  return type_component(g->resource->parameter->type);
}

// The least and the greatest of floats gather as ordered integer keys.
static bool gathers_keys(const Gathering *g) {
  return g->gathered != scalar_of(g);
}

void bind_gathering(const Gathering *g, Support *support) {
  bind_type(support, "A", g->gathered);
  bind_constant(support, "IDENTITY", g->identity);
  bind_function(support, "join", g->join);
  bind_function(support, "is_identity", g->is_identity);
}

void build_update(Builder *b, const Gathering *g, Inst *place, Inst *operand) {
  build(b, OP_ATOMIC, place->type, INSTS(place, operand))->op = family_operation(g->resource->family);
}

static Variable *shared_slots(const Gathering *g, uint32_t count, bool is_private) {
  Unit *unit = g->unit;
  Resource *slots = NEW(unit->c, Resource);
  *slots =
      (Resource){.parameter = NEW(unit->c, Parameter),
                 .at = g->resource->at,
                 .memory = new_variable(unit, STORAGE_SHARED, "slots", array_of(unit->c, g->gathered, count)),
                 .has_native_add = is_private || has_native_add(unit, g->gathered, true),
                 .is_slots = true};
  *slots->parameter = (Parameter){.name = "slots", .mode = MODE_ATOMIC, .type = g->gathered};
  slots->memory->resource = slots;
  return slots->memory;
}

static Function *slot_update(const Gathering *g, Variable *slots) {
  Function *update = new_function(g->unit, "update_slot", NULL);
  Builder b = builder_in(g->unit, update);
  Inst *slot = build_element(&b, slots->place, add_parameter(g->unit, update, TYPE_UINT));
  build_update(&b, g, slot, add_parameter(g->unit, update, g->gathered));
  return update;
}

static Function *merge_function(const Gathering *g, Function *index_of) {
  Unit *unit = g->unit;
  Function *merge = new_function(unit, "merge_slot", NULL);
  Builder b = builder_in(unit, merge);
  Inst *slot = add_parameter(unit, merge, TYPE_UINT), *total = add_parameter(unit, merge, g->gathered);
  Inst *place = g->resource->memory->place, *element = build_with(&b, OPERATOR_DIVIDE, slot, g->components);
  if (g->resource->parameter->mode == MODE_ATOMIC_ARRAY)
    place = build_element(&b, place, index_of ? build_call(&b, index_of, 1, &element) : element);
  if (g->components > 1)
    place = build_element(&b, place, build_with(&b, OPERATOR_REMAINDER, slot, g->components));
  build_update(&b, g, place,
               gathers_keys(g) ? call_support(&b, float_order(unit, scalar_of(g)), "from_key", 1, &total)
                               : total);
  return merge;
}

void add_slots(Gathering *g, uint32_t spare, Function *index_of) {
  Unit *unit = g->unit;
  const Type *scalar = scalar_of(g);
  Family family = g->resource->family;
  g->components = type_components(g->resource->parameter->type);
  g->is_sum_of_floats = scalar->number == NUMBER_FLOAT && family == FAMILY_ADD;
  g->gathered = scalar->number == NUMBER_FLOAT && family != FAMILY_ADD
                    ? type_integer(NUMBER_UNSIGNED, scalar->size)
                    : scalar;
  g->identity = identity_of(unit->c, family, g->gathered);
  g->join = join_function(unit, family, g->gathered);
  g->is_identity = identity_test(unit, g->identity);

  uint32_t replicas = 1 << g->shape->replicas_log2, merged = g->components << g->shape->slots_log2;
  bool is_private = replicas == unit->shape->threads;
  Variable *slots = shared_slots(g, (merged + spare * g->components) * replicas, is_private);
  Support *support = g->slots = open_support(unit, "slots");
  bind_gathering(g, support);
  bind_variable(support, "slots", slots);
  bind_number(support, "MERGED", merged);
  bind_number(support, "REPLICAS", replicas);
  bind_flag(support, "IS_PRIVATE", is_private);
  bind_function(support, "update_slot", slot_update(g, slots));
  bind_function(support, "merge_slot", merge_function(g, index_of));
  add_to_hook(support, HOOK_INITIALIZE, "initialize");
  add_to_hook(support, HOOK_MERGE, "merge");
}

Inst *gathered_value(Builder *b, const Gathering *g, Inst *operand, uint32_t component) {
  Inst *value = build_extract(b, operand, component);
  if (!gathers_keys(g))
    return value;
  return call_support(b, float_order(g->unit, scalar_of(g)), "to_key",
                      INSTS(value, constant_inst(g->unit, g->identity)));
}

void gather_element(Builder *b, const Gathering *g, Inst *element, Inst *operand) {
  Inst *first = build_with(b, OPERATOR_MULTIPLY, build_convert(b, element, TYPE_UINT), g->components);
  for (uint32_t i = 0; i < g->components; i++) {
    Inst *slot = build_with(b, OPERATOR_ADD, first, i);
    call_support(b, g->slots, "gather", INSTS(slot, gathered_value(b, g, operand, i)));
  }
}
