// A queue of a reproducible kernel. Each item waits in a ledger with its cell's number; two dispatches then
// add up the cells' counts, and a third puts each item in its place. It is not for speed, and so applies to
// every call.
#include "compiler/combine/combiner.h"
#include "compiler/support/containers.h"
#include "compiler/support/memory.h"

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  (void)room;
  (void)length;
  if (parameter->mode != MODE_APPEND || !parameter->ledger_offset)
    return REASON_UNSUITED;
  shape->ledger = LEDGER_PUSHES;
  return REASON_NONE;
}

static Support *sequence_support(Unit *unit, Resource *queue) {
  Support **made = (Support **)made_once(unit, "sequence %u", queue->number);
  if (!*made) {
    *made = open_container(unit, queue, "sequence");
    bind_variable(*made, "ledger", ledger_of(unit, queue));
    bind_exports(*made, queue_support(unit, queue));
  }
  return *made;
}

static Inst *rewrite(Builder *b, Inst *push) {
  call_support(b, sequence_support(b->unit, root_of(push->operands[0])->resource), "push",
               INSTS(push->operands[1], build_bool(b, is_try_push(push))));
  return NULL;
}

void settle_pushes(Unit *unit, Resource *queue) {
  static const char *const NAMES[PHASE_COUNT] = {
      [PHASE_SCAN_CHUNKS] = "scan_chunks", [PHASE_SCAN_TOTALS] = "scan_totals", [PHASE_SETTLE] = "settle"};
  add_to_hook(sequence_support(unit, queue), HOOK_SETTLE, NAMES[unit->shape->phase]);
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  (void)shape;
  snprintf(words, size,
           "pushes wait in a ledger, and three more dispatches put them in the order of their cells");
}

const Combiner SEQUENCE_COMBINER = {"sequence", plan, .rewrite = rewrite, .explain = explain};
