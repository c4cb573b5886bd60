// A Lua module that makes the calls of enki.h, on arrays that it keeps in C's memory. Each raises its error.
#include <enki.h>
#include <string.h>

static int give(lua_State *L, int status, int top, int results) {
  if (lua_gettop(L) != top + (status == LUA_OK ? results : 1))
    return luaL_error(L, "the stack is unbalanced");
  return status == LUA_OK ? results : lua_error(L);
}

// c_array.of(string)
static int array_of(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  memcpy(lua_newuserdatauv(L, size, 0), bytes, size);
  return 1;
}

static int array_bytes(lua_State *L) {
  lua_pushlstring(L, lua_touserdata(L, 1), lua_rawlen(L, 1));
  return 1;
}

// In place of an array, a number is NULL with that size.
static size_t size_at(lua_State *L, int index) {
  return lua_isinteger(L, index) ? (size_t)lua_tointeger(L, index) : lua_rawlen(L, index);
}

// c_array.new_vec(type, array)
static int new_vec(lua_State *L) {
  return give(L, enki_new_vec(L, lua_tostring(L, 1), lua_touserdata(L, 2), size_at(L, 2)), 2, 1);
}

// c_array.measure(type, vec)
static int measure(lua_State *L) {
  size_t length, size;
  give(L, enki_measure(L, -1, lua_tostring(L, 1), &length, &size), 2, 0);
  lua_pushinteger(L, (lua_Integer)length);
  lua_pushinteger(L, (lua_Integer)size);
  return 2;
}

// c_array.write(vec, type, first, array), and c_array.read likewise
static int write_vec(lua_State *L) {
  return give(
      L,
      enki_write(L, 1, lua_tostring(L, 2), (size_t)lua_tointeger(L, 3), lua_touserdata(L, 4), size_at(L, 4)),
      4, 0);
}

static int read_vec(lua_State *L) {
  return give(
      L,
      enki_read(L, -4, lua_tostring(L, 2), (size_t)lua_tointeger(L, 3), lua_touserdata(L, 4), size_at(L, 4)),
      4, 0);
}

int luaopen_c_array(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"of", array_of},     {"bytes", array_bytes}, {"new_vec", new_vec},
                                       {"measure", measure}, {"write", write_vec},   {"read", read_vec},
                                       {NULL, NULL}};
  luaL_newlib(L, FUNCTIONS);
  return 1;
}
