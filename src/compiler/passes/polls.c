// Has each long loop look for enki.cancel, about once in POLL_WEIGHT instructions.
//
// An innermost loop runs in strips, and looks between them. The loops around it share a count, which each of
// their turns runs down.
#include "compiler/passes/passes.h"
#include "compiler/passes/strips.h"
#include "compiler/support/support.h"
#include "model/records.h"

enum {
  FEWEST_STRIP_TURNS = 16,
  LEVELS_ADDED = 12 // of control flow, by a strip and by the copies of passes/version.c
};

static Support *support_for(Unit *unit, const Inst *loop) {
  Support **support = (Support **)made_once(unit, "polls %d", loop->stops_together);
  if (!*support) {
    *support = open_support(unit, "polls");
    bind_flag(*support, "IS_TILE", loop->stops_together);
    bind_flag(*support, "HAS_SPARE_SHARED", unit->has_spare_shared);
    add_to_hook(*support, HOOK_START, "start");
  }
  return *support;
}

static Inst *may_go_on(Builder *b, const Inst *loop) {
  return call_support(b, support_for(b->unit, loop), "may_go_on",
                      INSTS(build_integer(b, TYPE_INT, loop->turn_weight)));
}

static bool suits_strips(const Unit *unit, const Inst *loop) {
  const GpuQuirks *quirks = &unit->device->quirks;
  return quirks->loop_cap == 0 &&
         (quirks->nesting_cap == 0 || unit->extent.depth + LEVELS_ADDED < quirks->nesting_cap) &&
         !loop->holds_polls && POLL_WEIGHT / loop->turn_weight >= FEWEST_STRIP_TURNS;
}

static void poll_between_strips(Unit *unit, Inst *loop) {
  Support *support = support_for(unit, loop);
  Builder between = run_in_strips(unit, loop, POLL_WEIGHT / loop->turn_weight);
  build(&between, OP_WHILE, NULL, INSTS(call_support(&between, support, "refuel", 0, NULL)));
  Builder first = builder_before(unit, between.block->first);
  if (unit->device->is_cpu)
    build(&first, OP_WHILE, NULL, INSTS(call_support(&first, support, "has_fuel", 0, NULL)));
}

// A loop that passes/barriers.c has flattened ends with the tile's vote on whether any cell goes on.
static void poll_before_vote(Unit *unit, const Inst *loop) {
  Inst *vote = loop->inner[0]->last->operands[0];
  Builder b = builder_before(unit, vote);
  vote->operands[0] = build_binary(&b, OPERATOR_AND, vote->operands[0], may_go_on(&b, loop));
}

static void poll_in(Unit *unit, Inst *loop) {
  if (loop->is_finite) {
    poll_before_vote(unit, loop);
  } else if (suits_strips(unit, loop)) {
    poll_between_strips(unit, loop);
  } else {
    Builder first = {unit, loop->inner[0], loop->inner[0]->first, loop->at};
    build(&first, OP_WHILE, NULL, INSTS(may_go_on(&first, loop)));
  }
}

// A later phase runs none of the kernel's body, but may call its merge functions.
void poll_long_loops(Unit *unit) {
  if (!unit->signature->polls)
    return;
  bool runs_cells = unit->shape->phase == PHASE_CELLS;
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      if (inst->turn_weight > 0 &&
          (runs_cells || (functions.items[i] != unit->body && !inst->stops_together)))
        poll_in(unit, inst);
}
