// A shader's arguments, which go by name.
#pragma once

#include "binding/binding.h"
#include "runtime/members.h"

// Fills one supply for each member from the table at `index`, which may be nil. What they refer to stays on
// the stack, and each value's `value` is its index there. Resources are settled.
void read_supplies(lua_State *L, int index, const Interface *interface, Supply *supplies);

// Pushes the members' names, with commas between them.
const char *push_member_names(lua_State *L, const Member *members, uint32_t count);
