// The fields of tables that pass between enki's own Lua and C. A missing field reads as zero.
#pragma once

#include "binding/binding.h"

lua_Integer field_integer(lua_State *L, int table, const char *name);
uint32_t field_count(lua_State *L, int table, const char *name);
bool field_flag(lua_State *L, int table, const char *name);
// Lives as long as the table holds it.
const char *field_text(lua_State *L, int table, const char *name);
int field_option(lua_State *L, int table, const char *name, const char *const options[]);

// These set a field of the table on top of the stack.
void set_integer(lua_State *L, const char *name, uint64_t value);
void set_real(lua_State *L, const char *name, double value);
void set_flag(lua_State *L, const char *name, bool value);
void set_text(lua_State *L, const char *name, const char *value);
