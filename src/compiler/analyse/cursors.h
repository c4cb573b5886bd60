// Variables that a loop moves one way by small amounts, in some turns or all, and tests against a bound as
// each turn starts: the two positions of a merge, say.
#pragma once

#include "compiler/analyse/loops.h"

typedef struct {
  Inst *value; // the LOAD of it as a turn starts
  LoopBound bound;
  int direction;
  int64_t reach; // how far it can move in one turn
} Cursor;

// Whether an index is a cursor of the loop, give or take something from outside.
bool find_cursor(const Inst *loop, Inst *index, Cursor *found);
