#include "binding/bytes.h"

#include "binding/raise.h"
#include "binding/resource.h"
#include "os/pages.h"
#include "runtime/transfer.h"

// Stands in for the state's allocator for one call.
typedef struct {
  lua_State *L;
  lua_Alloc allocate;
  void *data;
} Allocator;

static void *allocate_prepared(void *data, void *block, size_t old_size, size_t size) {
  const Allocator *usual = data;
  lua_setallocf(usual->L, usual->allocate, usual->data);
  void *fresh = usual->allocate(usual->data, block, old_size, size);
  if (fresh && !block)
    pages_prepare(fresh, size);
  return fresh;
}

// Lua can only copy into a string that it allocates itself, so its pages are prepared from the allocator.
// That is the first thing that lua_pushlstring calls, for any string too long to be interned.
static void push_large_string(lua_State *L, const uint8_t *bytes, size_t size) {
  enum { SURELY_NOT_INTERNED = 1 << 20 };
  Allocator usual = {.L = L};
  usual.allocate = lua_getallocf(L, &usual.data);
  if (size >= SURELY_NOT_INTERNED)
    lua_setallocf(L, allocate_prepared, &usual);
  lua_pushlstring(L, (const char *)bytes, size);
}

void push_string_of(lua_State *L, const Resource *vec) {
  uint64_t size = resource_bytes(vec);
  const uint8_t *bytes = storage_at(vec->storage, vec->offset).host;
  Error error;
  // No finalizer runs until the string holds its copy, so mapped memory can be the source.
  if (bytes)
    OR_RAISE(L, transfer_await_mapped(enter(L), vec->storage, vec->offset, size, &error));
  push_large_string(L, bytes ? bytes : push_download(L, vec, vec->offset, size), size);
}
