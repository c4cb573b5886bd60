// Checks on plain Lua arguments.
#pragma once

#include "base/suggest.h"
#include "binding/binding.h"

// For messages: a value's type, or its class. Lives until the function returns.
const char *describe_value(lua_State *L, int index);

// For a message that refuses a value where a vec would do: a hint if it is a table, or else nothing.
const char *table_hint(lua_State *L, int index);

// A whole number, given as an integer or a float. `what` names it in errors.
lua_Integer check_whole(lua_State *L, int index, const char *what);

// A whole number from 0 to MAX_LENGTH.
uint32_t check_length(lua_State *L, int index, const char *what);

// Offers each key that is a string.
void offer_keys(lua_State *L, int table, Suggestion *suggestion);

// The first argument, which must be of one of the classes in the bit set.
void *check_self(lua_State *L, unsigned classes);
