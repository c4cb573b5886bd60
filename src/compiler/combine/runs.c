// Updates of one element that follow each other, as sorted keys or a loop give them, become one. It takes no
// shared memory.
#include "compiler/combine/combiner.h"

static bool may_have_runs(const Signature *signature, const Parameter *parameter) {
  return !parameter->gatherable.is_exact && (!parameter->follows_cells || signature->own_iterations != 0);
}

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  (void)length;
  (void)shape;
  const Gatherable *gatherable = &parameter->gatherable;
  if (!gathers_elements(parameter) || !may_have_runs(room->signature, parameter) || gatherable->is_guarded)
    return REASON_UNSUITED;
  if (!room->fills_device)
    return REASON_TOO_FEW_CELLS;
  // A CPU does not join its lanes, so there an invocation must make several updates.
  bool repeats = room->shape->many_cells || room->signature->own_iterations != 0;
  return repeats || !room->device->is_cpu ? REASON_NONE : REASON_UNSUITED;
}

Function *through_runs(Gathering *g, Function *next) {
  if (!may_have_runs(g->unit->signature, g->resource->parameter))
    return next;
  Support *support = open_sink(g, "runs", next);
  bind_lanes(g, support);
  bind_flag(support, "IS_GATED", g->is_gated);
  add_to_hook(support, HOOK_END_ROW, "end_row");
  add_to_hook(support, HOOK_FINISH_REGISTERS, "finish");
  return support_function(support, "take");
}

static Function *runs_alone(Gathering *g, Exits exits) {
  return through_runs(g, exits.miss);
}

static Function *gather(Gathering *g) {
  return through_gate(g, runs_alone);
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  (void)shape;
  snprintf(words, size, "combined in runs: updates of one element that follow each other become one");
}

const Combiner RUNS_COMBINER = {"runs", plan, .gather = gather, .explain = explain};
