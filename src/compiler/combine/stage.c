// A queue: pushes gather in shared memory, and a workgroup claims room for them together.
#include "compiler/combine/combiner.h"
#include "compiler/support/containers.h"

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  // With fewer pushes than FEWEST_STAGED, the stage's barriers cost more than taking turns at the queue.
  enum { COUNTERS = 16, USUAL_SLOTS = 2048, FEWEST_STAGED = 32768 };
  (void)length;
  const Shape *whole = room->shape;
  uint64_t slot_bytes = parameter->gatherable.slot_bytes;
  if (parameter->mode != MODE_APPEND || slot_bytes == 0)
    return REASON_UNSUITED;
  if (room->signature->iterations == 0 && room->cells < FEWEST_STAGED)
    return REASON_TOO_FEW_CELLS;
  // Half of what is left, so that a second queue finds room too.
  uint64_t fitting = room->shared_left / 2 / slot_bytes;
  uint64_t wanted = larger(USUAL_SLOTS, (uint64_t)whole->threads * step_cells(whole));
  uint64_t slots = (uint64_t)1 << log2_down(smaller(fitting, wanted));
  if (fitting < room->device->subgroup_size || !take_shared(room, COUNTERS + slots * slot_bytes))
    return REASON_TOO_LARGE;
  shape->slots = (Slots){(uint16_t)slots, 1};
  return REASON_NONE;
}

static Support *open_stage(Unit *unit, Resource *resource) {
  const Shape *shape = unit->shape;
  uint32_t slots = shape_of(unit, resource)->slots.count;
  // Where the stage surely holds a step's pushes, it is flushed in time, and needs no way round it.
  double cells = (double)shape->threads * step_cells(shape), pushes = cells * unit->extent.pushes;
  bool can_overflow = pushes > slots;
  uint32_t steps = (uint32_t)larger(1, (uint64_t)(slots / (can_overflow ? cells : pushes)));
  unit->steps_per_flush = unit->steps_per_flush ? (uint32_t)smaller(unit->steps_per_flush, steps) : steps;

  Support *stage = open_support(unit, "stage");
  bind_type(stage, "T", resource->parameter->type);
  bind_number(stage, "SLOTS", slots);
  bind_flag(stage, "CAN_OVERFLOW", can_overflow);
  bind_exports(stage, queue_support(unit, resource));
  add_to_hook(stage, HOOK_INITIALIZE, "initialize");
  add_to_hook(stage, HOOK_RESERVE, "reserve");
  add_to_hook(stage, HOOK_FLUSH, "flush");
  return stage;
}

static Inst *rewrite(Builder *b, Inst *push) {
  Resource *queue = root_of(push->operands[0])->resource;
  Support **stage = (Support **)made_once(b->unit, "stage %u", queue->number);
  *stage = *stage ? *stage : open_stage(b->unit, queue);
  call_support(b, *stage, "push", 1, &push->operands[1]);
  return NULL;
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  snprintf(words, size, "combined: pushes are staged in shared memory (%u slots), and claimed together",
           shape->slots.count);
}

const Combiner STAGE_COMBINER = {"stage", plan, .rewrite = rewrite, .explain = explain};
