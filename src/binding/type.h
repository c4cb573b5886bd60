// Types, as Lua sees them: users write a name or a struct's handle, and enki's own Lua reads a description
// (enki.Type in lua/enki/types.lua).
#pragma once

#include "binding/binding.h"

// Raises once the module has closed.
TypeTable *types_of(lua_State *L);

// From a name, a struct's handle or a description. It lives as long as the module.
const Type *check_type(lua_State *L, int index);
// The same, but NULL if the value is none of those.
const Type *to_type(lua_State *L, int index);
const Type *field_type(lua_State *L, int table, const char *name);

// As users write it.
void push_type(lua_State *L, const Type *type);

// Each type has one description.
void push_description(lua_State *L, const Type *type);
