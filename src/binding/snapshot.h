#pragma once

#include "binding/binding.h"

// Pushes the resource that the snapshot at `index` holds, unless that has been freed.
void push_copy_in(lua_State *L, int index);
