// The `wait([seconds])` that flows and snapshots share.
#pragma once

#include "binding/binding.h"

// Infinity for nil.
double check_seconds(lua_State *L, int index);

// Waits, and pushes whether the batch has finished. Returns 1.
int give_whether_finished(lua_State *L, uint64_t batch, double seconds);
