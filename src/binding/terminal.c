// os/terminal.h, for lua/enki/pictures/terminal.lua.
#include "os/terminal.h"
#include "binding/binding.h"

// If its argument is a Lua file that is a terminal, returns its columns and rows, and whether it takes UTF-8.
static int describe_terminal(lua_State *L) {
  const luaL_Stream *file = luaL_testudata(L, 1, LUA_FILEHANDLE);
  Terminal terminal;
  if (!file || !file->closef || !terminal_open(file->f, &terminal))
    return 0;
  lua_pushinteger(L, terminal.columns);
  lua_pushinteger(L, terminal.rows);
  lua_pushboolean(L, terminal.is_utf8);
  return 3;
}

void open_terminal(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"terminal", describe_terminal}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
