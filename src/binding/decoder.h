// What the bindings of file formats share: Lua files, and the state of their decoders.
#pragma once

#include "binding/binding.h"

#include <stdio.h>

// Of a Lua file that is open.
FILE *check_stream(lua_State *L, int index);

// A userdata that holds a decoder's state, and lets go of it when it is closed or collected.
typedef struct {
  const char *name;
  size_t size;
  void (*close)(void *state);
  const luaL_Reg *methods;
} Decoder;

// Pushes one, and returns its state, which is all zeros. The first argument is the path, for errors.
void *push_decoder(lua_State *L, const Decoder *decoder);

// The state of the first argument.
void *check_decoder(lua_State *L, const Decoder *decoder);

// Puts the path of the decoder that is the first argument before the cause.
_Noreturn void raise_unreadable(lua_State *L, const Error *error);
