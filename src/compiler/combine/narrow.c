// Counts into an array that fits in shared memory only with narrow counters. What overflows is hot, and so
// goes through a cache.
#include "compiler/combine/combiner.h"
#include "compiler/support/memory.h"

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  enum { BUCKET = 1024, CACHE_BYTES = 4096, CACHE_SLOTS = 1024, WIDEST = 16, NARROWEST = 4 };
  if (!gathers_elements(parameter) || parameter->key_type || !parameter->gatherable.counts ||
      room->device->is_cpu)
    return REASON_UNSUITED;
  // A counter is merged only if it was touched, so one cell for each pays for it.
  uint64_t counters = round_up(length, BUCKET), bits = WIDEST;
  while (bits >= NARROWEST &&
         counters * bits / 8 + (uint64_t)CACHE_BYTES * room->claimants > room->shared_left)
    bits /= 2;
  if (bits < NARROWEST)
    return REASON_TOO_LARGE;
  if (counters / CELLS_PER_SLOT > affordable_slots(room) || !room->shape->many_cells || !room->fills_device)
    return REASON_TOO_FEW_CELLS;
  take_shared(room, counters * bits / 8);
  plan_cache_slots(room, parameter, CACHE_SLOTS, shape);
  shape->counter_bits = (uint8_t)bits;
  shape->counter_words = (uint16_t)(counters * bits / 32);
  room->shared_slots += counters / CELLS_PER_SLOT;
  room->merges = true;
  return REASON_NONE;
}

static Function *gather(Gathering *g) {
  Function *home = home_sink(g);
  Support *support = open_sink(g, "narrow", through_cache(g, (Exits){home, home, NULL}));
  bind_function(support, "send_home", home);
  bind_variable(support, "elements", length_variable(g->unit, g->resource));
  bind_number(support, "BITS", g->shape->counter_bits);
  bind_number(support, "WORDS", g->shape->counter_words);
  add_to_hook(support, HOOK_INITIALIZE, "initialize");
  add_to_hook(support, HOOK_MERGE, "merge");
  return through_runs(g, support_function(support, "take"));
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  snprintf(words, size,
           "combined in shared memory, in counters of %u bits, and merged once for each workgroup",
           shape->counter_bits);
}

const Combiner NARROW_COMBINER = {"narrow", plan, .gather = gather, .explain = explain};
