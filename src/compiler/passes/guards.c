// The zero from a bad read can keep a loop from ever ending. So each loop that it could reach counts the
// turns of a cell that has faulted, and ends when their number is spent.
#include "compiler/analyse/effects.h"
#include "compiler/analyse/loops.h"
#include "compiler/passes/passes.h"
#include "compiler/support/support.h"

static Inst *guard(Builder *b, Inst *loop, void *data) {
  (void)data;
  if (loop->kind != OP_LOOP || !needs_guard(b->unit, loop))
    return loop;
  Builder first = {b->unit, loop->inner[0], loop->inner[0]->first, loop->at};
  const char *test = keeps_tile_together(b->unit, loop) ? "tile_may_loop"
                     : loop->spins                      ? "may_spin"
                                                        : "may_loop";
  build(&first, OP_WHILE, NULL, INSTS(call_common(&first, "fault", test, 0, NULL)));
  return loop;
}

void guard_loops(Unit *unit) {
  find_effects(unit);
  rewrite_functions(unit, user_functions(unit), guard, NULL);
}
