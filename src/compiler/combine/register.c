// A scalar, or constant indices: each strand gathers in a register, then across the subgroup, then in one
// slot.
#include "compiler/combine/combiner.h"

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  (void)length;
  const Gatherable *gatherable = &parameter->gatherable;
  if (!gatherable->is_fixed || gatherable->slot_bytes == 0)
    return REASON_UNSUITED;
  // Exact sums cannot be joined across the subgroup, so its lanes take copies of the slot.
  uint64_t replicas = gatherable->is_exact && !room->device->is_cpu
                          ? smaller(room->device->subgroup_size, room->shape->threads)
                          : 1;
  replicas = (uint64_t)1 << log2_down(smaller(replicas, room->shared_left / 8 / gatherable->slot_bytes));
  if (!take_shared(room, replicas * gatherable->slot_bytes + gatherable->spare_bytes))
    return REASON_TOO_LARGE;
  shape->slots = (Slots){1, (uint16_t)replicas};
  room->merges = true;
  return REASON_NONE;
}

static Function *gather(Gathering *g) {
  Function *slots = through_slots(g, 0, NULL, home_sink(g));
  if (g->is_exact && g->strand->type != TYPE_FLOAT) // a double leaves no room for a window
    return slots;
  Support *support = open_sink(g, g->is_exact ? "window" : "register", slots);
  g->takes_bits = g->is_exact;
  if (g->is_exact) {
    enum { MOST_IN_A_ROW = 256 };
    bool are_long = g->unit->extent.updates * step_cells(g->unit->shape) >
                    MOST_IN_A_ROW; // a pause puts the ends of rows off
    bind_flag(support, "ROWS_ARE_LONG", are_long);
    if (!are_long)
      add_to_hook(support, HOOK_END_ROW, "end_row");
  } else {
    bool reduces = !g->strand->merge && has_subgroup_arithmetic(g->unit->device, g->type);
    bind_flag(support, "REDUCES", reduces);
    if (reduces)
      bind_function(support, "reduce", subgroup_function(g->unit, "", g->strand->family, g->type));
    else
      bind_lanes(g, support);
  }
  add_to_hook(support, HOOK_FINISH_REGISTERS, "finish");
  return support_function(support, "take");
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  (void)shape;
  snprintf(words, size, "combined in a register, and merged once for each workgroup");
}

const Combiner REGISTER_COMBINER = {"register", plan, .gather = gather, .explain = explain};
