#pragma once

#include "binding/binding.h"

// Adds the atomic operations to the methods of a class that has been defined.
void add_atomic_operations(lua_State *L, ResourceKind kind);

// Raises unless some atomic operation exists for the type.
const Type *check_atomic_type(lua_State *L, int index);
