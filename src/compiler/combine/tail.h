// The *tail* of an atomic operation is the rest of its block. If it only stores where the result says, and
// nothing else in the kernel looks there, then any invocation can run it at any later time.
#pragma once

#include "compiler/ir/ir.h"

// If that is so, puts a call in the tail's place, and returns it. Its first argument is the result, and the
// others are all that it needs of the cell but its index. Gives NULL if those would be over `most_bytes`.
Inst *outline_tail(Unit *unit, Inst *use, uint32_t most_bytes);
