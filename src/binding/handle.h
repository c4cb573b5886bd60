// A userdata that holds an open file or a decoder's state, and lets go of it when it is closed or collected.
#pragma once

#include "binding/binding.h"

typedef struct {
  const char *name;
  size_t size;
  void (*close)(void *state);
  const luaL_Reg *methods;
} HandleKind;

// Pushes one, and returns its state, which is all zeros. The first argument is the path, for errors.
void *push_handle(lua_State *L, const HandleKind *kind);

// Returns its state.
void *check_handle(lua_State *L, int index, const HandleKind *kind);

// Puts the path of the handle that is the first argument before the cause.
_Noreturn void raise_unreadable(lua_State *L, const Error *error);
