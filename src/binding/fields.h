// The fields of tables that pass between enki's own Lua and C. A missing field reads as zero.
#pragma once

#include "binding/binding.h"

uint32_t field_count(lua_State *L, int table, const char *name);
bool field_flag(lua_State *L, int table, const char *name);
// Lives as long as the table holds it. `size` may be NULL.
const char *field_text(lua_State *L, int table, const char *name, size_t *size);

// These set a field of the table on top of the stack.
void set_integer(lua_State *L, const char *name, uint64_t value);
void set_real(lua_State *L, const char *name, double value);
void set_flag(lua_State *L, const char *name, bool value);
void set_text(lua_State *L, const char *name, const char *value);
