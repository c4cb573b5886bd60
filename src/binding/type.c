#include "binding/type.h"

#include "binding/fields.h"

#include <string.h>

// The module's table of types maps names and descriptions to userdata that hold a Type, and each Type's
// address back to its description. A description keeps the strings that its Type points to.

static const char *const NUMBER_KINDS[] = {"signed", "unsigned", "float", "bool", NULL};

static void mirror_fields(lua_State *L, int description, Type *type) {
  lua_getfield(L, description, "fields");
  for (uint32_t i = 0; i < type->count; i++) {
    lua_rawgeti(L, -1, i + 1);
    type->fields[i] =
        (Field){field_text(L, -1, "name"), field_type(L, -1, "type"), field_count(L, -1, "offset")};
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

static void push_mirror(lua_State *L, int description) {
  const Type *element = field_type(L, description, "element");
  uint32_t count = field_count(L, description, "count");
  size_t size = sizeof(Type) + (element ? 0 : count * sizeof(Field));
  Type *type = memset(lua_newuserdatauv(L, size, 0), 0, size);
  type->shape = element ? SHAPE_LIST : count > 0 ? SHAPE_STRUCT : SHAPE_SCALAR;
  type->name = field_text(L, description, "name");
  type->size = field_count(L, description, "size");
  type->alignment = field_count(L, description, "alignment");
  type->count = count;
  type->element = element;
  type->is_vector = strcmp(field_text(L, description, "shape"), "vector") == 0;
  type->can_be_atomic = field_flag(L, description, "can_be_atomic");
  if (type->shape == SHAPE_SCALAR)
    type->number = (NumberKind)field_option(L, description, "number", NUMBER_KINDS);
  if (type->shape == SHAPE_STRUCT)
    mirror_fields(L, description, type);
}

static void remember(lua_State *L, int types, int key) {
  lua_pushvalue(L, key);
  lua_pushvalue(L, -2);
  lua_rawset(L, types);
}

static bool recall(lua_State *L, int types, int key) {
  lua_pushvalue(L, key);
  if (lua_rawget(L, types) != LUA_TNIL)
    return true;
  lua_pop(L, 1);
  return false;
}

const Type *check_type(lua_State *L, int index) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, 8, NULL);
  if (lua_isnone(L, index))
    lua_settop(L, index);
  lua_getiuservalue(L, MODULE_INDEX, VALUE_TYPES);
  int types = lua_gettop(L), description = types + 1;
  if (!recall(L, types, index)) {
    lua_getiuservalue(L, MODULE_INDEX, VALUE_RESOLVE_TYPE);
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
    if (!recall(L, types, description)) {
      push_mirror(L, description);
      // A finalizer may have mirrored the same type meanwhile.
      if (!recall(L, types, description)) {
        lua_pushvalue(L, description);
        lua_rawsetp(L, types, lua_touserdata(L, -2));
        remember(L, types, description);
      }
    }
    remember(L, types, index);
  }
  const Type *type = lua_touserdata(L, -1);
  lua_settop(L, types - 1);
  return type;
}

const Type *field_type(lua_State *L, int table, const char *name) {
  const Type *type = lua_getfield(L, table, name) == LUA_TNIL ? NULL : check_type(L, -1);
  lua_pop(L, 1);
  return type;
}

void push_type(lua_State *L, const Type *type) {
  if (type->shape != SHAPE_STRUCT) {
    lua_pushstring(L, type->name);
    return;
  }
  lua_getiuservalue(L, MODULE_INDEX, VALUE_TYPES);
  lua_rawgetp(L, -1, type);
  lua_getfield(L, -1, "handle");
  lua_replace(L, -3);
  lua_pop(L, 1);
}
