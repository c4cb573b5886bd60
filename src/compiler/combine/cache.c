// A map, or an array too large for shared memory: the first keys to come get the slots, and the rest go home.
#include "compiler/combine/combiner.h"
#include "compiler/support/containers.h"

enum { FEWEST_SLOTS = 64, MOST_SLOTS = 8192, MOST_HEAVY_SLOTS = 1024 };

bool plan_cache_slots(Room *room, const Parameter *parameter, uint64_t most, ParameterShape *shape) {
  const Gatherable *gatherable = &parameter->gatherable;
  uint64_t slot_bytes =
      gatherable->slot_bytes + (parameter->key_type ? parameter->key_type->size : sizeof(uint32_t));
  uint64_t share = room->shared_left / room->claimants, spare = gatherable->spare_bytes + 16;
  uint64_t slots = smaller(share > spare ? (share - spare) / slot_bytes : 0, smaller(most, MOST_SLOTS));
  slots -= slots % FEWEST_SLOTS;
  shape->slots = (Slots){(uint16_t)slots, slots > 0};
  return slots > 0 && take_shared(room, slots * slot_bytes + spare);
}

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  const Gatherable *gatherable = &parameter->gatherable;
  // A CPU's few cores hardly collide, so there the cache would only add work. A guard already keeps hot
  // elements from being written.
  if (!gathers_elements(parameter) || gatherable->slot_bytes == 0 || gatherable->is_guarded ||
      room->device->is_cpu)
    return REASON_UNSUITED;
  // A map may have few keys, however long it is.
  bool pays = parameter->key_type
                  ? room->fills_device
                  : room->shape->many_cells &&
                        room->cells >= 2 * (uint64_t)room->device->resident_threads * CELLS_PER_SLOT;
  if (!pays)
    return REASON_TOO_FEW_CELLS;
  uint64_t most = smaller((uint64_t)2 << log2_up(length), (uint64_t)1 << log2_down(affordable_slots(room)));
  // Heavy cells run in several waves of workgroups, each of which fills and merges its own cache.
  most = step_cells(room->shape) == 1 ? smaller(most, MOST_HEAVY_SLOTS) : most;
  if (!plan_cache_slots(room, parameter, larger(most, FEWEST_SLOTS), shape))
    return REASON_TOO_LARGE;
  room->merges = true;
  // Hot slots retry less with fewer lanes at them, and heavy cells leave registers for three such groups.
  room->wants_small_groups |= gatherable->slots_retry || step_cells(room->shape) == 1;
  return REASON_NONE;
}

// The strands of a parameter share its keys.
static Support *keys_support(const Gathering *g) {
  Unit *unit = g->unit;
  Support **made = (Support **)made_once(unit, "cache %u", g->resource->number);
  if (*made)
    return *made;
  Support *support = *made = open_sink(g, "cache", NULL);
  bind_number(support, "SLOTS", g->shape->slots.count);
  add_to_hook(support, HOOK_INITIALIZE, "initialize");
  if (g->makes_keys_late) {
    bind_function(support, "make_key", late_insertion(unit, g->resource));
    add_to_hook(support, HOOK_MERGE, "make_keys");
  }
  return support;
}

Function *through_cache(Gathering *g, Exits exits) {
  Support *support = open_sink(g, "cached", exits.miss);
  bind_function(support, "gather",
                through_slots(g, 0, support_function(keys_support(g), "key_in"), exits.home));
  bind_flag(support, "IS_QUICK", !g->is_exact && !g->resource->parameter->gatherable.slots_retry);
  bind_flag(support, "NOTES_CLAIMS", exits.note_claim);
  if (exits.note_claim)
    bind_function(support, "note_claim", exits.note_claim);
  bind_exports(support, keys_support(g));
  return support_function(support, "take");
}

// Lanes that add 1 to one slot take one instruction, so counts need runs only where they miss.
static Function *runs_and_cache(Gathering *g, Exits exits) {
  if (!g->resource->parameter->gatherable.counts)
    return through_runs(g, through_cache(g, exits));
  exits.miss = g->defers_counts ? exits.miss : through_runs(g, exits.miss);
  return through_cache(g, exits);
}

static Function *gather(Gathering *g) {
  return through_gate(g, runs_and_cache);
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  snprintf(words, size, "its hot elements are combined in a cache of %u slots", shape->slots.count);
}

const Combiner CACHE_COMBINER = {"cache", plan, .gather = gather, .explain = explain};
