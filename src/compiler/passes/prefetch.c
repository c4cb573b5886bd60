// Where a shader reads `xs[gl_GlobalInvocationID.x]`, the frame loads that element ahead, as it does those of
// a kernel's per-cell parameters: many at once, in wide words.
#include "compiler/analyse/effects.h"
#include "compiler/passes/passes.h"

// A larger element would crowd the registers, and a cell seldom reads all of it.
enum { LARGEST_FETCHED = 32 };

typedef struct {
  Unit *unit;
  uint32_t is_ruled_out; // the mark of arrays whose element may have changed by the time that it is read
} Fetcher;

static const Inst *unconverted(const Inst *inst) {
  while (inst->kind == OP_CONVERT && type_is_wide_integer(inst->type) &&
         type_is_integer(inst->operands[0]->type))
    inst = inst->operands[0];
  return inst;
}

// Of `index op constant`, or else NULL.
static const Inst *constant_of(const Inst *inst, Operator op) {
  inst = unconverted(inst);
  const Inst *left = is_binary(inst, op) ? unconverted(inst->operands[0]) : NULL;
  return left && left->kind == OP_FACT && left->op == FACT_INDEX ? inst->operands[1] : NULL;
}

// `index / n * n + index % n` is how `gl_WorkGroupID.x * n + gl_LocalInvocationID.x` looks by now.
static bool is_own_index(const Inst *index) {
  index = unconverted(index);
  for (int i = 0; i < 4 && is_binary(index, OPERATOR_ADD); i++) {
    const Inst *product = index->operands[i % 2],
               *side = constant_of(index->operands[1 - i % 2], OPERATOR_REMAINDER);
    int64_t n;
    if (side && is_integer_constant(side, &n) && is_binary(product, OPERATOR_MULTIPLY) &&
        constant_of(product->operands[i / 2], OPERATOR_DIVIDE) == side &&
        equals_integer(product->operands[1 - i / 2], n))
      return true;
  }
  return index->kind == OP_FACT && index->op == FACT_INDEX;
}

// The element of a parameter that a load or a store lies in, or NULL.
static Inst *element_of(const Inst *inst) {
  Inst *place = inst->kind == OP_LOAD || inst->kind == OP_STORE ? inst->operands[0] : NULL;
  if (!place || root_of(place)->storage != STORAGE_RESOURCE)
    return NULL;
  while (place->operands[0]->kind != OP_VARIABLE)
    place = place->operands[0];
  return place;
}

// The same part of the element's value; NULL unless constants lead to it.
static Inst *part_of_value(Builder *b, const Inst *place, const Inst *element, Inst *value) {
  int64_t position;
  if (place == element)
    return value;
  Inst *outer = part_of_value(b, place->operands[0], element, value);
  return outer && place->count == 2 && is_integer_constant(place->operands[1], &position)
             ? build_extract(b, outer, (uint32_t)position)
             : NULL;
}

static void fetch(const Fetcher *f, Inst *load, Inst *element) {
  Resource *resource = root_of(element)->resource;
  if (resource->memory->mark == f->is_ruled_out || resource->stored || resource->is_aliased ||
      resource->is_coherent || element->type->size > LARGEST_FETCHED || !is_own_index(element->operands[1]) ||
      !type_is_plain(load->type))
    return;
  Builder b = builder_before(f->unit, load);
  Inst *received =
      resource->received ? resource->received : new_inst(f->unit, OP_PARAMETER, element->type, 0, NULL);
  Inst *value = part_of_value(&b, load->operands[0], element, received);
  if (!value)
    return;
  resource->received = received;
  resource->parameter->is_prefetched = true;
  load->replacement = build_select(&b, build_fits(&b, element), value, build_zero(&b, value->type));
  remove_inst(load);
}

// `is_likely` says that nearly every cell comes this far. What only a few read is not worth fetching for all.
static bool fetch_within(const Fetcher *f, const Block *block, bool is_likely) {
  for (Inst *inst = block->first, *next; inst; inst = next) {
    next = inst->next;
    update_operands(inst);
    Inst *element = element_of(inst);
    if (element && inst->kind == OP_STORE)
      root_of(element)->mark = f->is_ruled_out;
    else if (element && is_likely)
      fetch(f, inst, element);
    bool is_guard = inst->kind == OP_IF && needs_no_memory(inst->operands[0]);
    for (int i = 0; i < count_blocks(inst); i++)
      is_likely &=
          fetch_within(f, inst->inner[i], is_likely && is_guard) || !(inst->effects & EFFECT_RETURNS);
  }
  return is_likely;
}

void prefetch_elements(Unit *unit) {
  if (!unit->interface || !unit->arrangement->is_linear)
    return;
  find_effects(unit);
  FunctionList functions = user_functions(unit);
  Fetcher f = {unit, new_mark(unit)};
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body) {
      const Inst *element = element_of(inst);
      if (element && inst->kind == OP_STORE &&
          (functions.items[i] != unit->body || !is_own_index(element->operands[1])))
        root_of(element)->mark = f.is_ruled_out;
    }
  fetch_within(&f, unit->body->body, true);
  for (uint32_t i = 0; i < unit->signature->parameter_count; i++)
    if (unit->resources.items[i]->received)
      PUSH(unit->c, unit->body->parameters, unit->resources.items[i]->received);
  FOR_EACH_WITHIN (inst, unit->body->body)
    unit->indexes_by_cell |= element_of(inst) && is_own_index(element_of(inst)->operands[1]);
}
