// A queue: pushes gather in shared memory, and a workgroup claims room for them together.
#include "compiler/combine/combiner.h"
#include "compiler/support/containers.h"

Reason plan_stage(Room *room, uint64_t slot_bytes, Slots *planned) {
  // With fewer pushes than FEWEST_STAGED, the stage's barriers cost more than taking turns at the queue.
  enum { COUNTERS = 16, USUAL_SLOTS = 2048, FEWEST_STAGED = 32768 };
  const Shape *whole = room->shape;
  if (slot_bytes == 0)
    return REASON_UNSUITED;
  if (room->signature->iterations == 0 && room->cells < FEWEST_STAGED)
    return REASON_TOO_FEW_CELLS;
  // Half of what is left, so that a second queue finds room too.
  uint64_t fitting = room->shared_left / 2 / slot_bytes;
  uint64_t wanted = larger(USUAL_SLOTS, (uint64_t)whole->threads * step_cells(whole));
  uint64_t slots = (uint64_t)1 << log2_down(smaller(fitting, wanted));
  if (fitting < room->device->subgroup_size || !take_shared(room, COUNTERS + slots * slot_bytes))
    return REASON_TOO_LARGE;
  *planned = (Slots){(uint16_t)slots, 1};
  return REASON_NONE;
}

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  (void)length;
  return parameter->mode == MODE_APPEND ? plan_stage(room, parameter->gatherable.slot_bytes, &shape->slots)
                                        : REASON_UNSUITED;
}

void start_stage(Unit *unit, Support *stage, Staging staging) {
  // Where the stage surely holds a step's pushes, it is flushed in time, and needs no way round it.
  double cells = (double)unit->shape->threads * step_cells(unit->shape), pushes = cells * staging.pushes;
  bool can_overflow = pushes > staging.slots;
  uint32_t steps = (uint32_t)larger(1, (uint64_t)(staging.slots / (can_overflow ? cells : pushes)));
  unit->steps_per_flush = unit->steps_per_flush ? (uint32_t)smaller(unit->steps_per_flush, steps) : steps;

  bind_type(stage, "T", staging.item);
  bind_type(stage, "Place", staging.step->type);
  bind_constant(stage, "STEP", staging.step);
  bind_number(stage, "SLOTS", staging.slots);
  bind_flag(stage, "CAN_OVERFLOW", can_overflow);
  bind_flag(stage, "HAS_CELL", staging.has_cell);
  add_to_hook(stage, HOOK_INITIALIZE, "initialize");
  add_to_hook(stage, HOOK_RESERVE, "reserve");
  add_to_hook(stage, HOOK_FLUSH, "flush");
}

static Support *open_stage(Unit *unit, Resource *queue) {
  Support *stage = open_support(unit, "stage");
  bind_exports(stage, queue_support(unit, queue));
  start_stage(unit, stage,
              (Staging){.item = queue->parameter->type,
                        .slots = shape_of(unit, queue)->slots.count,
                        .pushes = unit->extent.pushes,
                        .step = constant_integer(unit->c, TYPE_UINT, 1)});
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
