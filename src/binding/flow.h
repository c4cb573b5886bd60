// What profiles and snapshots share with flows.
#pragma once

#include "binding/binding.h"

// Whether that is the cause of the error on top of the stack.
bool tried_to_yield(lua_State *L);

// The argument of `wait([seconds])`. Infinity for nil.
double check_seconds(lua_State *L, int index);

// Waits, and pushes whether the batch has finished. Returns 1.
int give_whether_finished(lua_State *L, uint64_t batch, double seconds);
