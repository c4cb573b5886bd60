// Combining: the passes. The shape says which strategies each parameter takes: see strategy.h.
#pragma once

#include "compiler/ir/ir.h"

// Notes the used results that a workgroup could rank, and completes each parameter's `used`.
void find_ranked_updates(Unit *unit);

// Finds the counters whose results only say where to store, and sets their `used.append_bytes`.
void find_appends(Unit *unit);

// In a later phase it also puts the settling of ledgers in the body's place.
void combine_atomics(Unit *unit);
