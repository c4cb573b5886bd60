// What each instruction may do, with all that is nested in it or that it calls.
#pragma once

#include "compiler/ir/ir.h"

enum {
  EFFECT_FAULTS = 1,
  EFFECT_WAITS = 2, // at a barrier of the tile
  EFFECT_ASKS_LANES = 4,
  EFFECT_READS_ATOMIC = 8,
  // It may leave the block that it stands in.
  EFFECT_BREAKS = 16,
  EFFECT_CONTINUES = 32,
  EFFECT_RETURNS = 64,
  EFFECT_EXITS = EFFECT_BREAKS | EFFECT_CONTINUES | EFFECT_RETURNS,
};

// Sets `effects`, `uses` and `follows_fault` throughout the user's functions.
void find_effects(Unit *unit);

// Whether a value follows in a few steps from the cell's position and the call's values alone.
bool needs_no_memory(const Inst *inst);

// Whether a place lies in a map.
bool is_in_map(const Inst *place);

// Whether an ATOMIC changes its value under a lock.
bool takes_lock(const Inst *atomic);
