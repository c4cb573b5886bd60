// An array that fits in shared memory has a slot for each element. One more takes the updates whose index is
// bad, which is quicker than a branch around each.
#include "compiler/combine/combiner.h"

static uint64_t bytes_for(const Gatherable *gatherable, uint64_t slots) {
  return (slots + 1) * gatherable->slot_bytes + gatherable->spare_bytes;
}

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  enum { FINE_BUCKET = 256 };
  const Gatherable *gatherable = &parameter->gatherable;
  if (!gathers_elements(parameter) || parameter->key_type || gatherable->slot_bytes == 0)
    return REASON_UNSUITED;
  uint64_t slots = (uint64_t)1 << log2_up(length);
  if (bytes_for(gatherable, slots) > room->shared_left)
    slots = round_up(length, FINE_BUCKET);
  if (slots > UINT16_MAX || round_up(bytes_for(gatherable, slots), 16) > room->shared_left)
    return REASON_TOO_LARGE;
  bool pays = room->shape->many_cells && room->fills_device && room->cells >= 2 * slots * CELLS_PER_SLOT;
  if (slots > cheap_slots(room) && !pays)
    return REASON_TOO_FEW_CELLS;
  take_shared(room, bytes_for(gatherable, slots));
  shape->slots = (Slots){(uint16_t)slots, 1};
  shape->exact = slots == length;
  room->merges = true;
  return REASON_NONE;
}

// Where a slot's update is a loop, lanes that collide are slow, and sorted keys make them all collide.
static Function *gather(Gathering *g) {
  Function *slots = through_slots(g, 1, NULL, home_sink(g));
  bool collides = g->resource->parameter->gatherable.slots_retry && !g->unit->device->is_cpu;
  return collides ? through_runs(g, slots) : slots;
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  snprintf(words, size, "combined in shared memory (%u slots x %u), and merged once for each workgroup",
           shape->slots.count, shape->slots.replicas);
}

const Combiner BINS_COMBINER = {"bins", plan, .gather = gather, .explain = explain};
