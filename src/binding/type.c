#include "binding/type.h"

#include "base/suggest.h"
#include "binding/check.h"
#include "binding/fields.h"
#include "binding/raise.h"
#include "binding/value.h"

// VALUE_TYPES maps each type's address to its description, and each description and handle back to the
// address.

static const char *const SHAPES[] = {[SHAPE_SCALAR] = "scalar",
                                     [SHAPE_VECTOR] = "vector",
                                     [SHAPE_MATRIX] = "matrix",
                                     [SHAPE_ARRAY] = "array",
                                     [SHAPE_STRUCT] = "struct"};
static const char *const NUMBERS[] = {[NUMBER_SIGNED] = "signed",
                                      [NUMBER_UNSIGNED] = "unsigned",
                                      [NUMBER_FLOAT] = "float",
                                      [NUMBER_BOOL] = "bool"};

TypeTable *types_of(lua_State *L) {
  if (module_of(L)->context.closed)
    enter(L);
  return &module_of(L)->types;
}

const Type *to_type(lua_State *L, int index) {
  types_of(L);
  if (lua_type(L, index) == LUA_TSTRING) {
    const char *name = lua_tostring(L, index);
    return strlen(name) == lua_rawlen(L, index) ? type_named(name) : NULL;
  }
  if (!lua_istable(L, index))
    return NULL;
  lua_pushvalue(L, index);
  lua_getiuservalue(L, MODULE_INDEX, VALUE_TYPES);
  lua_insert(L, -2);
  lua_rawget(L, -2);
  const Type *type = lua_touserdata(L, -1);
  lua_pop(L, 2);
  return type;
}

static void offer_name(void *suggestion, const char *name, const Type *type) {
  (void)type;
  suggestion_offer(suggestion, name);
}

static _Noreturn void refuse_type(lua_State *L, int index) {
  const char *hint =
      "a type is a GLSL name such as \"float\", \"uint\" or \"vec3\", or comes from enki.struct";
  if (lua_istable(L, index))
    hint = "the type comes first, after a dot: enki.GpuVec.new(\"float\", {1, 2, 3})";
  if (lua_type(L, index) != LUA_TSTRING)
    raise_new(L, ERROR_ARGUMENT, "%s is not a type\nhint: %s", describe_value(L, index), hint);
  Suggestion suggestion;
  suggestion_start(&suggestion, lua_tostring(L, index));
  type_each_name(offer_name, &suggestion);
  if (suggestion.best[0])
    hint = lua_pushfstring(L, "did you mean '%s'?", suggestion.best);
  raise_new(L, ERROR_ARGUMENT, "'%.60s' is not a type\nhint: %s", suggestion.wrong, hint);
}

const Type *check_type(lua_State *L, int index) {
  const Type *type = to_type(L, index);
  if (!type)
    refuse_type(L, lua_absindex(L, index));
  return type;
}

const Type *field_type(lua_State *L, int table, const char *name) {
  lua_getfield(L, table, name);
  const Type *type = check_type(L, -1);
  lua_pop(L, 1);
  return type;
}

// Makes the table on top of the stack stand for the type.
static void register_table(lua_State *L, const Type *type) {
  lua_getiuservalue(L, MODULE_INDEX, VALUE_TYPES);
  lua_pushvalue(L, -2);
  lua_pushlightuserdata(L, (void *)type);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

static int give_upvalue(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  return 1;
}

static void push_declaration(lua_State *L, const Type *type) {
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  lua_pushfstring(L, "struct %s {", type->name);
  luaL_addvalue(&text);
  for (uint32_t i = 0; i < type->count; i++) {
    lua_pushfstring(L, " %s %s;", type->fields[i].type->name, type->fields[i].name);
    luaL_addvalue(&text);
  }
  luaL_addstring(&text, " }");
  luaL_pushresult(&text);
}

static void push_handle(lua_State *L, const Type *type) {
  lua_newtable(L);
  lua_newtable(L);
  lua_newtable(L);
  set_text(L, "name", type->name);
  set_integer(L, "size", type->size);
  lua_setfield(L, -2, "__index");
  push_declaration(L, type);
  lua_pushcclosure(L, give_upvalue, 1);
  lua_setfield(L, -2, "__tostring");
  lua_setmetatable(L, -2);
  register_table(L, type);
}

static void push_fields(lua_State *L, const Type *type) {
  lua_createtable(L, (int)type->count, 0);
  for (uint32_t i = 0; i < type->count; i++) {
    lua_newtable(L);
    set_text(L, "name", type->fields[i].name);
    set_integer(L, "offset", type->fields[i].offset);
    push_description(L, type->fields[i].type);
    lua_setfield(L, -2, "type");
    lua_rawseti(L, -2, i + 1);
  }
}

static void push_new_description(lua_State *L, const Type *type) {
  lua_newtable(L);
  set_text(L, "shape", SHAPES[type->shape]);
  set_text(L, "name", type->name);
  set_integer(L, "size", type->size);
  set_integer(L, "alignment", type->alignment);
  if (type->shape == SHAPE_SCALAR)
    set_text(L, "number", NUMBERS[type->number]);
  else
    set_integer(L, "count", type->count);
  if (type->element) {
    push_description(L, type->element);
    lua_setfield(L, -2, "element");
  } else if (type->fields) {
    push_fields(L, type);
    lua_setfield(L, -2, "fields");
    push_handle(L, type);
    lua_setfield(L, -2, "handle");
  }
  register_table(L, type);
}

void push_description(lua_State *L, const Type *type) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_getiuservalue(L, MODULE_INDEX, VALUE_TYPES);
  int types = lua_gettop(L);
  if (lua_rawgetp(L, types, type) == LUA_TNIL) {
    push_new_description(L, type);
    // A finalizer may have described the same type meanwhile.
    if (lua_rawgetp(L, types, type) == LUA_TNIL) {
      lua_pop(L, 1);
      lua_pushvalue(L, -1);
      lua_rawsetp(L, types, type);
    }
  }
  lua_replace(L, types);
  lua_settop(L, types);
}

void push_type(lua_State *L, const Type *type) {
  if (type->shape != SHAPE_STRUCT) {
    lua_pushstring(L, type->name);
    return;
  }
  push_description(L, type);
  lua_getfield(L, -1, "handle");
  lua_remove(L, -2);
}

// `type` is NULL if there was no memory for it.
static int give_description(lua_State *L, const Type *type) {
  Error error;
  OR_RAISE(L, type || FAIL_HOST_MEMORY(&error));
  push_description(L, type);
  return 1;
}

static int find_type(lua_State *L) {
  const Type *type = to_type(L, 1);
  if (!type)
    lua_pushnil(L);
  return type ? give_description(L, type) : 1;
}

static int resolve_type(lua_State *L) {
  return give_description(L, check_type(L, 1));
}

// Arguments: a scalar, and a count from 1 to 4.
static int vector_type(lua_State *L) {
  const Type *scalar = check_type(L, 1);
  lua_Integer count = luaL_checkinteger(L, 2);
  luaL_argcheck(L, scalar->shape == SHAPE_SCALAR && count >= 1 && count <= 4, 1, "no such vector");
  return give_description(L, type_vector(scalar, (uint32_t)count));
}

static int array_type(lua_State *L) {
  return give_description(L, type_array(types_of(L), check_type(L, 1), (uint32_t)luaL_checkinteger(L, 2)));
}

// Arguments: a name, and a list of `{name =, type =}`.
static int struct_type(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  uint32_t count = (uint32_t)lua_rawlen(L, 2);
  Field *fields = lua_newuserdatauv(L, count * sizeof *fields, 0);
  for (uint32_t i = 0; i < count; i++) {
    lua_rawgeti(L, 2, i + 1);
    fields[i] = (Field){.name = field_text(L, -1, "name", NULL), .type = field_type(L, -1, "type")};
    lua_pop(L, 1);
  }
  return give_description(L, type_struct(types_of(L), name, fields, count));
}

// Arguments: a type, a string, and a position in it.
static int read_value(lua_State *L) {
  const Type *type = check_type(L, 1);
  size_t size, skipped = (size_t)luaL_checkinteger(L, 3) - 1;
  const char *bytes = luaL_checklstring(L, 2, &size);
  luaL_argcheck(L, skipped < size && type->size <= size - skipped, 3, "outside the string");
  push_value(L, type, bytes + skipped);
  return 1;
}

static int rounded(lua_State *L) {
  lua_pushnumber(L, number_rounded(check_type(L, 1), luaL_checknumber(L, 2)));
  return 1;
}

void open_type(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"find_type", find_type},     {"resolve_type", resolve_type},
                                      {"vector_type", vector_type}, {"array_type", array_type},
                                      {"struct_type", struct_type}, {"read_value", read_value},
                                      {"rounded", rounded},         {NULL, NULL}};
  add_functions(L, INTERNAL);
}
