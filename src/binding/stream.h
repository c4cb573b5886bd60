// Open files, for lua/enki/files/reader.lua, which describes them. They are not Lua's own: on Windows those
// cannot have every name or size, and may belong to another C runtime.
#pragma once

#include "binding/binding.h"

#include <stdio.h>

FILE *check_stream(lua_State *L, int index);
