// The slots in shared memory where a workgroup gathers a strand, and merges it from once.
#include "compiler/combine/combiner.h"

enum { REPLICATED_BYTES = 32768 };

void replicate_slots(Room *room, const Parameter *parameter, ParameterShape *shape) {
  if (shape->strategy != STRATEGY_BINS && shape->strategy != STRATEGY_CACHE)
    return;
  const Shape *whole = room->shape;
  uint64_t slots = shape->slots.count, slot_bytes = parameter->gatherable.slot_bytes;
  uint64_t bytes = (slots + (shape->strategy == STRATEGY_BINS)) * slot_bytes;
  uint64_t fitting = smaller(room->shared_left / bytes + 1, REPLICATED_BYTES / (slots * slot_bytes));
  uint64_t lanes = smaller(room->device->subgroup_size, whole->threads);
  uint64_t replicas =
      (uint64_t)1 << log2_down(smaller(smaller(fitting, affordable_slots(room) / slots), lanes));
  // On a CPU, copies help only when each lane has its own and so needs no atomics.
  if (room->device->is_cpu && (replicas != whole->threads || parameter->gatherable.is_exact))
    replicas = 1;
  shape->slots.replicas = (uint16_t)replicas;
  room->shared_left -= bytes * (replicas - 1);
  room->shared_slots += slots * replicas;
}

static Function *own_number(Unit *unit) {
  Function *function = new_function(unit, "key_in", TYPE_UINT);
  Builder b = builder_in(unit, function);
  build_return(&b, add_parameter(unit, function, TYPE_UINT));
  return function;
}

static void bind_slots(const Gathering *g, Support *support, uint32_t count) {
  Unit *unit = g->unit;
  Variable *slots = new_variable(unit, STORAGE_SHARED, "slots", array_of(unit->c, g->type, count));
  slots->at = g->resource->at;
  Resource *resource = make_shared_atomic(unit, slots);
  resource->is_slots = true;
  resource->family = g->strand->family;
  resource->parameter->whole_value = g->strand->merge;
  resource->keeps_floats = g->type == TYPE_DOUBLE && (g->shape->slots.replicas == unit->shape->threads ||
                                                      has_native_add(unit, g->type, true));

  Function *update = new_function(unit, "update_slot", NULL);
  Builder b = builder_in(unit, update);
  Inst *slot = build_element(&b, slots->place, add_parameter(unit, update, TYPE_UINT));
  if (g->strand->merge)
    build_merge(&b, g->join, slot, add_parameter(unit, update, g->type));
  else
    build_atomic(&b, g->strand->family, slot, add_parameter(unit, update, g->type));
  bind_variable(support, "slots", slots);
  bind_function(support, "update_slot", update);
}

// Its limbs have 32 bits, because shared memory adds those in one instruction.
static void bind_exact_slots(const Gathering *g, Support *support, uint32_t count) {
  Unit *unit = g->unit;
  Function *stride = new_function(unit, "stride", TYPE_UINT);
  Builder b = builder_in(unit, stride);
  build_return(&b, build_uint(&b, count));
  const Type *words = array_of(unit->c, TYPE_INT, count * exact_words(g->strand->type));
  bind_limbs(g, support, new_variable(unit, STORAGE_SHARED, "limbs", words), stride);
}

Function *through_slots(Gathering *g, uint32_t spare, Function *key_in, Function *next) {
  Slots slots = g->shape->slots;
  Support *support = open_sink(g, g->is_exact ? "exact_slots" : "slots", next);
  (g->is_exact ? bind_exact_slots : bind_slots)(g, support, (slots.count + spare) * slots.replicas);
  bind_number(support, "SLOTS", slots.count + spare);
  bind_number(support, "MERGED", slots.count);
  bind_number(support, "REPLICAS", slots.replicas);
  bind_function(support, "key_in", key_in ? key_in : own_number(g->unit));
  add_to_hook(support, HOOK_INITIALIZE, "initialize");
  add_to_hook(support, HOOK_MERGE, "merge");
  return support_function(support, "take");
}
