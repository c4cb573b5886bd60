// Combining: an atomic gathers in registers or shared memory, and each workgroup merges it once. The shape
// says which strategy each parameter takes, and each strategy is a file here with one in shaders/support.
#pragma once

#include "compiler/support/support.h"

// The pass.
void combine_atomics(Unit *unit);

// Gives the function that stands in for a push. `queue` is its support code.
Function *stage_pushes(Unit *unit, Resource *resource, Support *queue);
