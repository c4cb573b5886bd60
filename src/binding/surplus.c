// What lua/enki/surplus.lua puts around every public function: the one check on the number of arguments, and
// the name under which a profile lists the work of a function that is written in Lua.
#include "binding/binding.h"

// A guard starts with the upvalues of the C function that it stands for, so that it can run that function in
// its own frame, at no cost.
enum { OWN_UPVALUES = 2, UP_FUNCTION, UP_MOST, UP_REFUSE, UP_NAME };

static int give_results(lua_State *L, int status, lua_KContext unused) {
  (void)status, (void)unused;
  return lua_gettop(L);
}

static int call_with_arguments(lua_State *L, int upvalue) {
  lua_pushvalue(L, lua_upvalueindex(upvalue));
  lua_insert(L, 1);
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, give_results);
  return lua_gettop(L);
}

static int call_as_method(lua_State *L) {
  Profiler *profiler = &module_of(L)->context.profiler;
  if (!profile_begin_method(profiler, lua_tostring(L, lua_upvalueindex(UP_NAME))))
    return call_with_arguments(L, UP_FUNCTION);
  lua_pushvalue(L, lua_upvalueindex(UP_FUNCTION));
  lua_insert(L, 1);
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  profile_end_method(profiler);
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int guarded(lua_State *L) {
  // As everywhere in Lua, a nil at the end is no argument.
  for (int most = (int)lua_tointeger(L, lua_upvalueindex(UP_MOST)); lua_gettop(L) > most; lua_pop(L, 1))
    if (!lua_isnil(L, -1))
      return call_with_arguments(L, UP_REFUSE);
  lua_CFunction function = lua_tocfunction(L, lua_upvalueindex(UP_FUNCTION));
  return function ? function(L) : call_as_method(L);
}

// Arguments: one of enki's functions, the most arguments that it takes, a function to call with them when
// there are more, and its name.
static int guard(lua_State *L) {
  lua_settop(L, 4);
  for (int i = 1; i <= OWN_UPVALUES; i++) {
    if (!lua_iscfunction(L, 1) || !lua_getupvalue(L, 1, i))
      lua_pushvalue(L, MODULE_INDEX);
  }
  lua_rotate(L, 1, OWN_UPVALUES);
  lua_pushcclosure(L, guarded, UP_NAME);
  return 1;
}

void open_surplus(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"guard", guard}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
