// What each value may depend on, through variables, calls and the branches that lead to a store.
#pragma once

#include "compiler/ir/ir.h"

enum {
  DEPENDS_ON_CELL = 1,   // it may differ between the cells of a tile
  DEPENDS_ON_ATOMIC = 2, // or on anything else that other cells can change
  // These two pass only through values.
  DEPENDS_ON_LANE = 4, // the cell's place in its tile
  DEPENDS_ON_GRID = 8, // the number or the size of the tiles
};

// Sets `depends` throughout the user's functions. For a LOOP it is what its exits depend on, within the loop.
// For a CHECK, an ASSERT, a SYNCHRONIZE and a LOOP it also has DEPENDS_ON_CELL if only part of a tile may get
// there.
void find_dependence(Unit *unit);

// That of an instruction as a value: for a LOOP, its counter's.
static inline uint8_t dependence_of(const Inst *value) {
  return value->kind == OP_LOOP ? value->counter_depends : value->depends;
}
