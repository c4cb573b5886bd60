// Runs and a cache gain only where updates meet, which the data decides. So on a GPU they stand behind a
// gate: the frame has a second copy of the body, whose updates go straight home, and runs that while they do
// not pay.
#include "compiler/combine/combiner.h"

// Light cells with no loop wait for memory, where a miss costs 4% at most, and the second copy more. A very
// heavy body would hardly notice the cost either. And all of a workgroup must come to a pause.
static bool can_stand_aside(const Unit *unit) {
  enum { HEAVIEST_COPIED = 2000 };
  for (uint32_t i = 0; i < unit->signature->parameter_count; i++)
    if (unit->shape->parameters[i].used_strategy == STRATEGY_RANK)
      return false;
  return !unit->device->is_cpu && unit->shape->many_cells &&
         (step_cells(unit->shape) == 1 || unit->extent.own_iterations > 0) &&
         unit->extent.weight <= HEAVIEST_COPIED && has_subgroup_arithmetic(unit->device, TYPE_INT);
}

static Support *gate_support(Unit *unit) {
  enum { WINDOW_UPDATES = 16 };
  Support *gate = common_support(unit, "gate");
  if (!unit->step_combines) {
    bool loops = unit->extent.updates > WINDOW_UPDATES;
    bind_number(gate, "WINDOW_STEPS",
                loops ? 1 : (uint32_t)larger(1, WINDOW_UPDATES / step_cells(unit->shape)));
    unit->step_combines = support_function(gate, "step_combines");
  }
  return gate;
}

Function *through_gate(Gathering *g, Function *(*behind)(Gathering *g, Exits exits)) {
  Unit *unit = g->unit;
  Function *home = home_sink(g), *miss = g->makes_keys_late ? deferred(g, home) : home;
  g->is_gated = can_stand_aside(unit);
  if (!g->is_gated)
    return behind(g, (Exits){home, miss, NULL});
  Support *support = open_sink(g, "gated", miss);
  bind_exports(support, gate_support(unit));
  bind_function(support, "send_home", home);
  bind_function(support, "enter_gate",
                behind(g, (Exits){home, support_function(support, "miss"),
                                  support_function(gate_support(unit), "note_miss")}));
  return support_function(support, "take");
}
