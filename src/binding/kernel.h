#pragma once

#include "binding/binding.h"
#include "compiler/compiler.h"

// Pushes a Kernel, which retains the program.
void push_kernel(lua_State *L, Program *program, uint32_t number);
