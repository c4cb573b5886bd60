// A Lua call's space and arguments, as a Call.
#pragma once

#include "binding/binding.h"
#include "runtime/call.h"

// Reads the space at `index`. `call->signature` is set.
void read_space(lua_State *L, int index, Call *call);

// Reads the arguments, from `first` to the top of the stack. call_check does the rest.
void read_arguments(lua_State *L, int first, Call *call);

// prepare_write for all that a call can change. call_check comes after it.
bool prepare_writes(lua_State *L, const Call *call, Error *error);
