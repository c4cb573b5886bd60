// Types, mirrored from the descriptions in lua/enki/types.lua, which lays them out.
#pragma once

#include "binding/binding.h"

// From a name, a struct's handle or a description. It lives as long as the module.
const Type *check_type(lua_State *L, int index);

// NULL for a field that is missing.
const Type *field_type(lua_State *L, int table, const char *name);

// As users write it: a name, or a struct's handle.
void push_type(lua_State *L, const Type *type);
