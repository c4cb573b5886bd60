// A driver copies a sink into each cell of a step, and takes up to 0.1 s over each copy of a long one. So
// what is bound for such a sink waits until the step ends, and goes through one copy, in a loop.
#include "compiler/combine/combiner.h"

Function *deferred(Gathering *g, Function *next) {
  enum { MOST_WAITING = 40 };
  const Shape *shape = g->unit->shape;
  // Each row's end can pass on one more.
  double capacity = g->unit->extent.updates * step_cells(shape) + shape->unroll;
  if (step_cells(shape) == 1 || capacity > MOST_WAITING || g->unit->device->is_cpu)
    return next;
  Support *support = open_sink(g, "defer", next);
  // Declared in the file, these would be zeroed.
  for (int i = 0; i < 2; i++) {
    const char *name = i ? "values" : "keys";
    bind_variable(support, name,
                  new_variable(g->unit, STORAGE_PRIVATE, name,
                               array_of(g->unit->c, i ? g->type : g->key, (uint32_t)capacity)));
  }
  g->defers_counts = g->resource->parameter->gatherable.counts;
  bind_flag(support, "JOINS", g->defers_counts);
  add_to_hook(support, HOOK_END_STEP, "end_step");
  return support_function(support, "take");
}
