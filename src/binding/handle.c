#include "binding/handle.h"

#include "binding/raise.h"

#include <string.h>

typedef struct {
  const HandleKind *kind; // NULL once closed
  void *state[];
} Handle;

static int close_handle(lua_State *L) {
  Handle *handle = lua_touserdata(L, 1);
  if (handle->kind)
    handle->kind->close(handle->state);
  handle->kind = NULL;
  return 0;
}

void *push_handle(lua_State *L, const HandleKind *kind) {
  static const luaL_Reg METAMETHODS[] = {{"__gc", close_handle}, {"__close", close_handle}, {NULL, NULL}};
  luaL_checkstring(L, 1);
  size_t size = sizeof(Handle) + kind->size;
  Handle *handle = memset(lua_newuserdatauv(L, size, 1), 0, size);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  // It is registered only once it is whole, as memory may run out on the way.
  if (luaL_getmetatable(L, kind->name) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    add_functions(L, METAMETHODS);
    lua_newtable(L);
    add_functions(L, kind->methods);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, kind->name);
  }
  lua_setmetatable(L, -2);
  handle->kind = kind;
  return handle->state;
}

void *check_handle(lua_State *L, int index, const HandleKind *kind) {
  Handle *handle = luaL_checkudata(L, index, kind->name);
  luaL_argcheck(L, handle->kind, index, "it is closed");
  return handle->state;
}

void raise_unreadable(lua_State *L, const Error *error) {
  lua_getiuservalue(L, 1, 1);
  raise_new(L, error->kind, "cannot read %s: %s", lua_tostring(L, -1), error->message);
}
