// Lua values to bytes and back. Tables are read raw, so converting runs no metamethod.
#pragma once

#include "binding/binding.h"

// Raises if the value does not fit the type, naming the place within `what`.
void value_to_bytes(lua_State *L, int index, const Type *type, void *bytes, const char *what);

// The index of the table itself, or of the contents of a read-only one. Leaves some values on the stack.
int unwrap_table(lua_State *L, int index);

// Converts a list of any length into a new userdata, which it pushes.
const void *list_to_bytes(lua_State *L, int index, const Type *element, uint32_t *length);

void push_value(lua_State *L, const Type *type, const void *bytes);
void push_list(lua_State *L, const Type *element, uint32_t length, const void *bytes);

// As push_value, but assigning to a part raises: it would change only the copy.
void push_read_only(lua_State *L, const Type *type, const void *bytes);
