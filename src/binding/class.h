// The userdata classes. Each appears in the module as `classes[name] = {new = ..., methods =, metatable =}`,
// where the Lua side adds the methods that are written on enki's own API.
#pragma once

#include "binding/binding.h"

typedef struct {
  Class class;
  // Each is a NULL-terminated list of lists, so that classes can share some.
  const luaL_Reg *const *constructors, *const *methods, *const *metamethods;
} ClassDefinition;

#define FUNCTION_LISTS(...) ((const luaL_Reg *const[]){__VA_ARGS__, NULL})

// The module's table is on top of the stack. Methods are the `__index` unless a metamethod replaces it;
// they are also at METHODS_KEY in the metatable.
void class_define(lua_State *L, const ClassDefinition *definition);
enum { METHODS_KEY = 1 };

// Adds functions to a class that is defined. Either list may be NULL.
void class_extend(lua_State *L, Class class, const luaL_Reg *constructors, const luaL_Reg *methods);

const char *class_name(Class class);

// CLASS_NONE for a value that is not enki's.
Class class_of(lua_State *L, int index);

// Pushes a zeroed userdata.
void *class_new(lua_State *L, Class class, size_t size, int user_values);
