#include "binding/bytes.h"

#include "binding/resource.h"

void push_string_of(lua_State *L, const Resource *vec) {
  uint64_t size = resource_bytes(vec);
  lua_pushlstring(L, (const char *)push_download(L, vec, vec->offset, size), size);
}
