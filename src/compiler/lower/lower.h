// From the typed tree to the IR. This fixes the order of evaluation: from left to right, with a target's
// indices before the value that it gets, and its old value after that.
#pragma once

#include "compiler/ir/build.h"

// Sets the unit's body, its resources, and as much of its signature as the source states.
void lower_kernel(Unit *unit, const Routine *kernel);

// Each is lowered once.
Function *lower_support_routine(Unit *unit, const Routine *routine);
Variable *lower_support_variable(Unit *unit, const Symbol *symbol);
