#pragma once

#include "binding/binding.h"
#include "runtime/kernel.h"

// Pushes a Kernel, which retains the program.
void push_kernel(lua_State *L, Program *program, uint32_t number);

// These serve a shader too, as the first argument.

// In its finalizer: whether a call on it is under way, in which case it is finalized again later.
bool puts_off_collection(lua_State *L);

// The Lua line to blame for a fault.
Origin origin_of_call(lua_State *L);

// Returns the text from program_generate.
int give_generated(lua_State *L, const Kernel *kernel, const Shape *shape, const char *dump_after);
