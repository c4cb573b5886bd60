// Only in the static library: a searcher for `require`, which finds enki inside the program.
#include "base/embedded.h"
#include "binding/binding.h"
#include "enki.h"

#include <string.h>

static int search(lua_State *L) {
  static const char *const ENDINGS[] = {".lua", "/init.lua", NULL};
  const char *name = luaL_checkstring(L, 1), *stem = luaL_gsub(L, name, ".", "/");
  if (strcmp(name, "enki.core") == 0) {
    lua_pushcfunction(L, luaopen_enki_core);
    return 1;
  }
  for (const char *const *ending = ENDINGS; *ending; ending++) {
    const char *path = lua_pushfstring(L, "%s%s", stem, *ending), *text = embedded_lua(path);
    // Errors pass over the lines of this folder, so it must be one that no script lies in.
    if (text)
      return luaL_loadbuffer(L, text, strlen(text), lua_pushfstring(L, "@[libenki]/%s", path)) == LUA_OK
                 ? 1
                 : lua_error(L);
  }
  return 0;
}

// It goes first, so that another enki on the search path is never mixed with this one.
void enki_preload(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  luaL_getsubtable(L, -1, "package");
  luaL_getsubtable(L, -1, "searchers");
  for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i > 0; i--) {
    lua_rawgeti(L, -1, i);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pushcfunction(L, search);
  lua_rawseti(L, -2, 1);
  lua_pop(L, 3);
}
