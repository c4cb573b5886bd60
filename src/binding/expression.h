#pragma once

#include "binding/binding.h"

// For `__index`, with a vec or a queue and a key on the stack. Pushes the method of that name, or else the
// vec of that field or those components of the elements. Returns 1.
int push_member(lua_State *L);
