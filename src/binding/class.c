#include "binding/class.h"

#include <string.h>

const char *class_name(Class class) {
  static const char *const OTHERS[] = {"Space",   "Kernel", "Shader",   "Flow",
                                       "Instant", "Chain",  "Snapshot", "Window"};
  return class < CLASS_SPACE ? RESOURCE_NAMES[class] : OTHERS[class - CLASS_SPACE];
}

static void add_lists(lua_State *L, const luaL_Reg *const *lists) {
  for (; lists && *lists; lists++)
    add_functions(L, *lists);
}

// Leaves the table of methods on top of the stack, and returns the index of the class's entry.
static int add_members(lua_State *L, Class class, const luaL_Reg *const *constructors,
                       const luaL_Reg *const *methods) {
  luaL_getsubtable(L, -1, "classes");
  luaL_getsubtable(L, -1, class_name(class));
  int entry = lua_gettop(L);
  luaL_getsubtable(L, entry, "constructors");
  add_lists(L, constructors);
  luaL_getsubtable(L, entry, "methods");
  add_lists(L, methods);
  return entry;
}

void class_extend(lua_State *L, Class class, const luaL_Reg *constructors, const luaL_Reg *methods) {
  lua_settop(L, add_members(L, class, FUNCTION_LISTS(constructors), FUNCTION_LISTS(methods)) - 2);
}

void class_define(lua_State *L, const ClassDefinition *definition) {
  const char *name = class_name(definition->class);
  int entry = add_members(L, definition->class, definition->constructors, definition->methods);
  luaL_getsubtable(L, entry, "metatable");
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, "__index");
  lua_pushvalue(L, -2);
  lua_rawseti(L, -2, METHODS_KEY);
  lua_pushstring(L, name);
  lua_setfield(L, -2, "__name");
  add_lists(L, definition->metamethods);
  module_of(L)->metatables[definition->class] = lua_topointer(L, -1);
  lua_setiuservalue(L, MODULE_INDEX, VALUE_METATABLES + (int)definition->class);
  lua_settop(L, entry - 2);
}

Class class_of(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index))
    return CLASS_NONE;
  const void *metatable = lua_topointer(L, -1);
  lua_pop(L, 1);
  const Module *module = module_of(L);
  for (Class class = 0; class < CLASS_COUNT; class ++)
    if (module->metatables[class] == metatable)
      return class;
  return CLASS_NONE;
}

void *class_new(lua_State *L, Class class, size_t size, int user_values) {
  void *object = memset(lua_newuserdatauv(L, size, user_values), 0, size);
  lua_getiuservalue(L, MODULE_INDEX, VALUE_METATABLES + (int)class);
  lua_setmetatable(L, -2);
  return object;
}
