#include "binding/check.h"

#include "binding/class.h"
#include "binding/raise.h"
#include "os/extensions.h"

const char *describe_value(lua_State *L, int index) {
  luaL_checkstack(L, 3, NULL);
  Class class = class_of(L, index);
  if (class != CLASS_NONE)
    return lua_pushfstring(L, "a %s", class_name(class));
  switch (lua_type(L, index)) {
  case LUA_TNONE:
  case LUA_TNIL:
    return "nil";
  case LUA_TNUMBER:
  case LUA_TBOOLEAN:
    return luaL_tolstring(L, index, NULL);
  default:
    return lua_pushfstring(L, "a %s", luaL_typename(L, index));
  }
}

const char *table_hint(lua_State *L, int index) {
  return lua_istable(L, index) ? "\nhint: put a table on the device with enki.GpuVec.new(type, table)" : "";
}

lua_Integer check_whole(lua_State *L, int index, const char *what) {
  int is_whole = 0;
  lua_Integer value = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &is_whole) : 0;
  if (!is_whole)
    raise_new(L, ERROR_ARGUMENT, "%s must be a whole number, not %s", what, describe_value(L, index));
  return value;
}

uint32_t check_length(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) == LUA_TNUMBER && lua_tonumber(L, index) > MAX_LENGTH)
    raise_new(L, ERROR_LIMIT, "%s is %s, and the most is 2^31 - 1", what, describe_value(L, index));
  lua_Integer length = check_whole(L, index, what);
  if (length < 0)
    raise_new(L, ERROR_ARGUMENT, "%s must not be negative, but is %lld", what, (long long)length);
  return (uint32_t)length;
}

void offer_keys(lua_State *L, int table, Suggestion *suggestion) {
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
    if (lua_type(L, -2) == LUA_TSTRING)
      suggestion_offer(suggestion, lua_tostring(L, -2));
}

void *check_self(lua_State *L, unsigned classes) {
  if (classes >> class_of(L, 1) & 1)
    return lua_touserdata(L, 1);
  lua_Debug frame;
  const char *name =
      lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) && frame.name ? frame.name : "method";
  raise_new(L, ERROR_ARGUMENT,
            "'%s' must be called on a %s, not on %s\nhint: use a colon, as in object:%s(...)", name,
            class_name((Class)trailing_zeros(classes)), describe_value(L, 1), name);
}
