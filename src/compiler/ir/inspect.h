// Looking at the IR from outside, for tests and for work on the compiler.
#pragma once

#include "compiler/ir/ir.h"

// The user's functions as text; and once there is a frame, all of them.
const char *dump_unit(Unit *unit);

// Fails, as a bug in the pass named, unless every instruction has the operands that its kind takes, and those
// are visible where it stands.
void validate_unit(Unit *unit, const char *pass);
