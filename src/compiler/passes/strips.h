#pragma once

#include "compiler/ir/build.h"

// Runs a loop in strips of at most `turns`, by putting it inside another. Gives a builder for what comes
// between two strips.
Builder run_in_strips(Unit *unit, Inst *loop, uint32_t turns);
