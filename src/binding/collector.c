#include "binding/collector.h"

#include "base/numbers.h"
#include "binding/raise.h"
#include "binding/settle.h"

// A full cycle: the interpreter collects generationally, and steps would never reach old objects.
static void collect(lua_State *L, uint64_t coming) {
  Module *module = module_of(L);
  lua_gc(L, LUA_GCCOLLECT);
  settle_pending(L, SETTLE_HOARDERS);
  module->used_at_collection = module->context.used_bytes + coming;
}

void collect_if_grown(lua_State *L, uint64_t coming) {
  const Module *module = module_of(L);
  bool doubled = module->context.used_bytes + coming > 2 * larger(module->used_at_collection, 32 * MIB);
  if (doubled && lua_gc(L, LUA_GCISRUNNING) == 1)
    collect(L, coming);
}

void release_orphans(lua_State *L) {
  if (has_orphans(L))
    collect(L, 0);
}

void recover(lua_State *L, const Error *error, int *attempts) {
  // The last resort leaves memory as it would be if no vec had waited.
  if (error->kind != ERROR_MEMORY || *attempts > 1 || (*attempts == 1 && !settle_pending(L, SETTLE_ALL)))
    raise_error(L, error);
  ++*attempts;
  // Twice: what an object with a finalizer refers to outlives that object by a cycle.
  collect(L, 0);
  collect(L, 0);
  Error again;
  if (!context_reclaim(enter(L), &again))
    raise_error(L, &again);
}
