// A queue: pushes gather in shared memory, and a workgroup claims room for them together.
#include "compiler/combine/combine.h"

#include "base/numbers.h"

Function *stage_pushes(Unit *unit, Resource *resource, Support *queue) {
  const Shape *shape = unit->shape;
  uint32_t slots = 1 << shape_of(unit, resource)->slots_log2;
  // Where the stage surely holds a step's pushes, it is flushed in time, and needs no way round it.
  double step_cells = (double)shape->threads * shape->width * shape->unroll,
         pushes = step_cells * unit->extent.pushes;
  bool can_overflow = pushes > slots;
  uint32_t steps = (uint32_t)larger(1, (uint64_t)(slots / (can_overflow ? step_cells : pushes)));
  unit->steps_per_flush = unit->steps_per_flush ? (uint32_t)smaller(unit->steps_per_flush, steps) : steps;

  Support *stage = open_support(unit, "stage");
  bind_type(stage, "T", resource->parameter->type);
  bind_number(stage, "SLOTS", slots);
  bind_flag(stage, "CAN_OVERFLOW", can_overflow);
  bind_function(stage, "claim", support_function(queue, "claim"));
  bind_function(stage, "put", support_function(queue, "put"));
  add_to_hook(stage, HOOK_INITIALIZE, "initialize");
  add_to_hook(stage, HOOK_RESERVE, "reserve");
  add_to_hook(stage, HOOK_FLUSH, "flush");
  return support_function(stage, "push");
}
