// The passes, in their order.
#pragma once

#include "compiler/ir/ir.h"

// Takes a lowered unit through all the passes, and gives its GLSL. If `dump_after` names a pass, it stops
// there and gives the IR as text.
const char *run_passes(Unit *unit, const char *dump_after);
