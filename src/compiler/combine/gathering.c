#include "compiler/combine/gathering.h"

#include "compiler/support/containers.h"
#include "compiler/support/memory.h"
#include "compiler/support/order.h"

static bool gathers_keys(const Gathering *g) {
  return !g->strand->merge && g->strand->type->number == NUMBER_FLOAT && g->strand->family != FAMILY_ADD;
}

Function *join_function(Unit *unit, Family family, const Type *type) {
  Function *join = new_function(unit, "join", type);
  Builder b = builder_in(unit, join);
  Inst *first = add_parameter(unit, join, type), *second = add_parameter(unit, join, type);
  build_return(&b, build_join(&b, family, first, second));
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

Gathering start_gathering(Unit *unit, Resource *resource, const Strand *strand) {
  Gathering g = {.unit = unit, .resource = resource, .strand = strand, .shape = shape_of(unit, resource)};
  const Type *key = resource->parameter->key_type;
  // Each strand would have several copies of the code that makes a key.
  g.makes_keys_late = key && resource->strands.count == 1 && g.shape->strategy != STRATEGY_DIRECT &&
                      (key->size == 4 || has_wide_atomics(unit, true));
  g.key = g.makes_keys_late ? type_integer(NUMBER_UNSIGNED, key->size) : TYPE_UINT;
  g.is_exact = is_summed_exactly(unit, strand);
  g.type = gathered_type(unit, strand);
  if (strand->merge) {
    Support *maybe = open_support(unit, "maybe");
    bind_type(maybe, "A", g.type);
    bind_function(maybe, "merged", strand->merge);
    g.identity = constant_zero(unit->c, g.type);
    g.join = support_function(maybe, "join");
    g.is_identity = support_function(maybe, "is_identity");
  } else if (!g.is_exact) {
    g.identity = build_identity(&(Builder){.unit = unit}, strand->family, g.type)->constant;
    g.join = join_function(unit, strand->family, g.type);
    g.is_identity = identity_test(unit, g.identity);
  }
  return g;
}

static Support *exact_support(const Gathering *g) {
  Support **made = (Support **)made_once(g->unit, "exact %s", g->strand->type->name);
  if (!*made) {
    *made = open_support(g->unit, "exact");
    bind_type(*made, "W", type_integer(NUMBER_UNSIGNED, g->strand->type->size));
    bind_type(*made, "Scaled", g->type);
  }
  return *made;
}

static void bind_exact(const Gathering *g, Support *support) {
  bind_type(support, "Scaled", g->type);
  bind_type(support, "W", type_integer(NUMBER_UNSIGNED, g->strand->type->size));
  bind_number(support, "WORDS", exact_words(g->strand->type));
  bind_exports(support, exact_support(g));
}

Support *open_sink(const Gathering *g, const char *file, Function *next) {
  Support *support = open_support(g->unit, file);
  bind_type(support, "K", g->key);
  bind_type(support, "A", g->type);
  if (next)
    bind_function(support, "pass", next);
  if (g->is_exact) {
    bind_exact(g, support);
  } else {
    bind_constant(support, "IDENTITY", g->identity);
    bind_function(support, "join", g->join);
    bind_function(support, "is_identity", g->is_identity);
  }
  return support;
}

void bind_limbs(const Gathering *g, Support *support, Variable *words, Function *stride) {
  Support *limbs = open_sink(g, "limbs", NULL);
  bind_flag(limbs, "CELLS_LOOP", g->unit->extent.own_iterations > 0);
  for (int i = 0; i < 2; i++) {
    Support *own = i ? support : limbs;
    bind_type(own, "L", words->type->element);
    bind_type(own, "At", stride->returns);
    bind_variable(own, "words", words);
    bind_function(own, "stride", stride);
  }
  bind_function(support, "add", support_function(limbs, "add"));
}

// Word by word, so that any type can move, on any device.
static Function *shuffle_function(Unit *unit, const Type *type) {
  Function *shuffle = new_function(unit, "shuffled", type);
  Builder b = builder_in(unit, shuffle);
  Inst **words = encode_words(&b, add_parameter(unit, shuffle, type)),
       *from = add_parameter(unit, shuffle, TYPE_UINT);
  for (uint32_t i = 0; i < type->size / 4; i++)
    words[i] = build_builtin(&b, "subgroupShuffle", TYPE_UINT, INSTS(words[i], from));
  build_return(&b, decode_words(&b, type, 0, words));
  return shuffle;
}

void bind_lanes(const Gathering *g, Support *support) {
  enum { WIDEST = 64 };
  const GpuInfo *device = g->unit->device;
  bind_flag(support, "JOINS_LANES",
            device->features[FEATURE_SUBGROUP_VOTE] && device->features[FEATURE_SUBGROUP_BALLOT] &&
                device->features[FEATURE_SUBGROUP_SHUFFLE] && device->subgroup_size <= WIDEST &&
                !device->is_cpu);
  Support *lanes = open_sink(g, "lanes", NULL);
  bind_function(lanes, "shuffled", shuffle_function(g->unit, g->type));
  bind_function(support, "shuffled_key", shuffle_function(g->unit, g->key));
  bind_exports(support, lanes);
}

bool has_subgroup_arithmetic(const GpuInfo *device, const Type *type) {
  return device->features[FEATURE_SUBGROUP_ARITHMETIC] && device->features[FEATURE_SUBGROUP_VOTE] &&
         (type->size == 4 || device->features[FEATURE_SUBGROUP_EXTENDED_TYPES]);
}

Function *subgroup_function(Unit *unit, const char *kind, Family family, const Type *type) {
  static const char *const NAMES[] = {[FAMILY_ADD] = "Add", [FAMILY_MIN] = "Min", [FAMILY_MAX] = "Max",
                                      [FAMILY_AND] = "And", [FAMILY_OR] = "Or",   [FAMILY_XOR] = "Xor"};
  Function *function = new_function(unit, "across_lanes", type);
  Builder b = builder_in(unit, function);
  Inst *value = add_parameter(unit, function, type);
  build_return(&b, build_builtin(&b, format(unit->c, "subgroup%s%s", kind, NAMES[family]), type, 1, &value));
  return function;
}

Inst *build_gathered(Builder *b, const Gathering *g, Inst *operand, bool negates) {
  if (g->strand->merge)
    return build_construct(b, g->type, (Inst *[]){operand, build_bool(b, true)});
  if (gathers_keys(g))
    return call_support(b, float_order(g->unit, operand->type), "to_key",
                        INSTS(operand, constant_inst(g->unit, g->identity)));
  if (!g->is_exact)
    return build_convert(b, negates ? build_unary(b, OPERATOR_NEGATE, operand) : operand, g->type);
  // Arithmetic might flush a subnormal.
  Inst *bits = build_bitcast(b, operand, type_integer(NUMBER_UNSIGNED, operand->type->size));
  bits = build_with(b, OPERATOR_BIT_XOR, bits, (int64_t)((uint64_t)negates << (8 * bits->type->size - 1)));
  return g->takes_bits ? bits : call_support(b, exact_support(g), "unpack", 1, &bits);
}

static Inst *build_element_of(Builder *b, Resource *resource, Inst *element) {
  if (resource->parameter->key_type)
    return build_value_in(b, resource, build_convert(b, element, TYPE_INT));
  Inst *memory = resource->memory->place;
  return resource->parameter->mode == MODE_ATOMIC ? memory : build_element(b, memory, element);
}

Inst *build_strand_place(Builder *b, const Gathering *g, Inst *element) {
  bool is_fixed = g->resource->parameter->gatherable.is_fixed;
  Inst *place =
      build_element_of(b, g->resource, is_fixed ? build_integer(b, TYPE_UINT, g->strand->index) : element);
  for (uint32_t offset = g->strand->offset; place->type != g->strand->type;) {
    uint32_t position = place->type->count - 1;
    while (type_part_offset(place->type, position) > offset)
      position--;
    offset -= type_part_offset(place->type, position);
    place = build_part(b, place, position);
  }
  return place;
}

Function *direct_sink(const Gathering *g) {
  Unit *unit = g->unit;
  const Strand *strand = g->strand;
  Function *sink = new_function(unit, "update", NULL);
  Builder b = builder_in(unit, sink);
  Inst *place = build_strand_place(&b, g, add_parameter(unit, sink, TYPE_UINT));
  Inst *value = add_parameter(unit, sink, g->type);
  if (strand->merge)
    build_merge(&b, strand->merge, place, build_extract(&b, value, 0));
  else if (needs_ledger(unit, strand)) // one workgroup has all the terms
    build_merge(&b, support_function(open_support(unit, "wide"), "with_total"), place, value);
  else
    build_atomic(&b, strand->family, place,
                 gathers_keys(g) ? call_support(&b, float_order(unit, strand->type), "from_key", 1, &value)
                                 : value);
  return sink;
}

Function *fetch_function(Unit *unit, Inst *use, const Type *type) {
  Function *fetch = new_function(unit, "fetch", type);
  Builder b = builder_in(unit, fetch);
  Inst *written = use->operands[0], *whole = without_fields(written),
       *element = add_parameter(unit, fetch, TYPE_UINT);
  Resource *resource = root_of(written)->resource;
  if (resource->parameter->mode == MODE_APPEND) {
    build_return(&b, build_claim(&b, resource, add_parameter(unit, fetch, type)));
    return fetch;
  }
  if (whole->kind == OP_PART && has_fixed_place(use))
    element = build_convert(&b, whole->operands[1], TYPE_UINT);
  Inst *place = build_fields_like(&b, build_element_of(&b, resource, element), written);
  Inst *operand = build_convert(&b, add_parameter(unit, fetch, type), place->type);
  build_return(&b, build_convert(&b, build_atomic(&b, ATOMIC_INFO[use->op].family, place, operand), type));
  return fetch;
}

Inst *build_key(Builder *b, Inst *use, bool makes_keys_late, Inst **fits) {
  Inst *element = without_fields(use->operands[0]);
  *fits = build_fits(b, element);
  if (element->kind == OP_VARIABLE)
    return build_uint(b, 0);
  Inst *key = element->operands[1];
  if (element->kind != OP_KEY || makes_keys_late)
    return build_convert(b, key,
                         makes_keys_late ? type_integer(NUMBER_UNSIGNED, key->type->size) : TYPE_UINT);
  Inst *slot = build_insertion(b, element);
  *fits = build_with(b, OPERATOR_GREATER_EQUAL, slot, 0);
  return build_convert(b, slot, TYPE_UINT);
}
