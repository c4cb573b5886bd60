// The tables that pass between the runtime and the kernel compiler: see lua/enki/compiler/signature.lua,
// and enki.Shape in lua/enki/compiler/emit/emitter.lua.
#pragma once

#include "binding/binding.h"
#include "runtime/kernel.h"

// Reads a signature into a new userdata, which it pushes.
const Signature *push_signature(lua_State *L, int table);

// Pushes a plan as the compiler's shape.
void push_plan(lua_State *L, const Signature *signature, const Plan *plan);

// Reads a list of sites into a new userdata, which it pushes. The list keeps the texts.
const Site *push_sites(lua_State *L, int list, uint32_t *count);
