#include "binding/collector.h"

#include "base/numbers.h"
#include "binding/raise.h"
#include "binding/settle.h"

// Every write looks through the readers of its storage.
enum { MOST_READERS = 1024 };

// Past this, what pending vecs hold on to could leave no room to compute them.
static bool is_tight(const Context *context, uint64_t coming) {
  return context->gpu &&
         context->used_bytes + coming > smaller(context->resources.limit, context->device->memory_bytes) / 2;
}

// A full cycle: the interpreter collects generationally, and steps would never reach old objects.
static void collect(lua_State *L, uint64_t coming, const Storage *written) {
  Module *module = module_of(L);
  lua_gc(L, LUA_GCCOLLECT);
  settle_pending(L, is_tight(&module->context, coming) ? SETTLE_HOLDERS : SETTLE_HOARDERS, written);
  module->used_at_collection = module->context.used_bytes + coming;
}

void collect_if_grown(lua_State *L, uint64_t coming) {
  Module *module = module_of(L);
  Context *context = &module->context;
  bool doubled = context->used_bytes + coming > 2 * larger(module->used_at_collection, 32 * MIB);
  bool wants_room = context->has_new_orphans && is_tight(context, coming);
  context->has_new_orphans &= !wants_room;
  if ((doubled && lua_gc(L, LUA_GCISRUNNING) == 1) || (wants_room && has_orphans(L)))
    collect(L, coming, NULL);
}

void collect_readers(lua_State *L, const Storage *written) {
  if (written->reader_count > MOST_READERS ||
      (written->readers && is_tight(&module_of(L)->context, written->size)))
    collect(L, 0, written);
}

void release_orphans(lua_State *L) {
  if (has_orphans(L))
    collect(L, 0, NULL);
}

void recover(lua_State *L, const Error *error, int *attempts) {
  // The last resort leaves memory as it would be if no vec had waited.
  if (error->kind != ERROR_MEMORY || *attempts > 1 ||
      (*attempts == 1 && !settle_pending(L, SETTLE_ALL, NULL)))
    raise_error(L, error);
  ++*attempts;
  // Twice: what an object with a finalizer refers to outlives that object by a cycle.
  collect(L, 0, NULL);
  collect(L, 0, NULL);
  Error again;
  if (!context_reclaim(enter(L), &again))
    raise_error(L, &again);
}
