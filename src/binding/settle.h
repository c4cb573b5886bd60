// Computing pending vecs. Each of these runs Lua, so callers check their other resources afterwards.
#pragma once

#include "binding/binding.h"

// Notes the vec on top of the stack, which is about to become pending.
void watch_pending(lua_State *L);

// Gives the vec storage and its values, if it is pending. It is left freed if a finalizer frees it meanwhile.
void settle(lua_State *L, Resource *vec);

typedef enum {
  SETTLE_ALL,
  SETTLE_HOLDERS,  // those that alone keep any memory alive
  SETTLE_HOARDERS, // and more of it than their values will take
} Settling;

// Whether any pending vec alone keeps memory alive, garbage included.
bool has_orphans(lua_State *L);

// Those, and any that read `written`, which may be NULL. Run the collector first. Returns whether any was
// computed. One that finds no memory stays pending.
bool settle_pending(lua_State *L, Settling which, const Storage *written);
