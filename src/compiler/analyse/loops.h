// Loops that count to a bound, such as `for (int i = 0; i < n; i++)`.
#pragma once

#include "compiler/ir/ir.h"

// Every turn that goes on has passed `counter op bound`.
typedef struct {
  const Inst *test; // the WHILE
  Operator op;
  Inst *bound; // an integer from before the loop
} LoopBound;

bool find_bound(const Inst *loop, LoopBound *found);

// The same for another value than its counter.
bool find_bound_on(const Inst *loop, const Inst *value, LoopBound *found);

// Whether its counter moves by 1 to a bound that it must meet before it wraps, whatever the values.
bool steps_onto_bound(const Inst *loop);

// The innermost, or NULL.
const Inst *loop_around(const Inst *inst);

// How many turns pass the test at most, or -1 if that is not known.
int64_t most_turns(Unit *unit, const Inst *loop);

// Whether a fault could keep it going. It needs the effects.
bool needs_guard(Unit *unit, const Inst *loop);

// Whether one of its own could, if its counter is or is not known to reach its bound.
bool faults_keep_going(const Unit *unit, const Inst *loop, bool is_counted);

// Whether all of a tile must take the same turns of it, though no vote checks that. It needs the dependences.
bool keeps_tile_together(const Unit *unit, const Inst *inst);

// A loop of known length may run this many instructions and never look for enki.cancel. A GPU's wave of such
// cells takes about 70 ms.
enum { HEAVIEST_UNPOLLED = 1 << 23 };

// A cell that has faulted gets this many more turns of its loops.
enum { GRACE_TURNS = 4096 };
