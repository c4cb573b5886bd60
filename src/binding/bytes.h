// A vec's bytes as a Lua string.
#pragma once

#include "binding/binding.h"

void push_string_of(lua_State *L, const Resource *vec);
