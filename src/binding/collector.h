// Device memory is invisible to Lua's collector, so enki runs the collector when that memory calls for it.
// Finalizers run then, so callers check their resources afterwards.
#pragma once

#include "binding/binding.h"

// Collects if `coming` more bytes would make twice those in use after the last collection, or if memory is
// getting short while pending vecs hold on to some.
void collect_if_grown(lua_State *L, uint64_t coming);

// Before a write: computes the pending vecs that read a storage, if they are many, or a copy for them would
// leave too little memory.
void collect_readers(lua_State *L, const Storage *written);

// Gives back the memory that only pending vecs keep alive, where computing or collecting them does that.
void release_orphans(lua_State *L);

// After a failure: if memory ran out, and there is more to try, frees what it can and returns. Otherwise
// raises.
void recover(lua_State *L, const Error *error, int *attempts);

// As OR_RAISE, for an operation that changes nothing when it fails, and so can be tried again.
#define OR_RECOVER(L, succeeded)                                                                             \
  for (int attempts = 0; !(succeeded);)                                                                      \
  recover(L, &error, &attempts)
