#include "binding/value.h"

#include "binding/check.h"
#include "binding/raise.h"

#include <math.h>
#include <string.h>

// A read-only element is an empty table. Its metatable holds the real one at this address.
static const char CONTENTS = 0;

// A path such as data[3].pos[2], built on the C stack as conversion descends.
typedef struct Place {
  const struct Place *outer;
  const char *name; // NULL for an index
  lua_Integer index;
} Place;

static const char *push_place(lua_State *L, const Place *place) {
  luaL_checkstack(L, 3, NULL);
  if (!place->outer)
    return lua_pushstring(L, place->name);
  const char *outer = push_place(L, place->outer);
  return place->name ? lua_pushfstring(L, "%s.%s", outer, place->name)
                     : lua_pushfstring(L, "%s[%I]", outer, place->index);
}

static _Noreturn void refuse(lua_State *L, int index, const Type *type, const Place *place) {
  const char *given = describe_value(L, index);
  raise_new(L, ERROR_ARGUMENT, "%s is %s, which does not fit the type %s", push_place(L, place), given,
            type->name);
}

static bool to_integer(lua_State *L, int index, const Type *type, int64_t *value) {
  int is_whole;
  *value = lua_tointegerx(L, index, &is_whole);
  int bits = 8 * (int)type->size;
  if (type->number == NUMBER_SIGNED)
    return is_whole &&
           (bits == 64 || (*value >= -((int64_t)1 << (bits - 1)) && *value < (int64_t)1 << (bits - 1)));
  if (bits < 64)
    return is_whole && *value >= 0 && *value < (int64_t)1 << bits;
  // An integer gives its bits. A float gives its value, which may be too large for a Lua integer.
  if (lua_isinteger(L, index))
    return true;
  double real = lua_tonumber(L, index);
  if (!(real >= 0 && real < 0x1p64 && real == floor(real)))
    return false;
  *value = (int64_t)(uint64_t)real;
  return true;
}

static inline bool to_scalar(lua_State *L, int index, int lua_kind, const Type *type, void *bytes) {
  Number value;
  if (lua_kind != (type->number == NUMBER_BOOL ? LUA_TBOOLEAN : LUA_TNUMBER))
    return false;
  if (type->number == NUMBER_BOOL) {
    value.integer = lua_toboolean(L, index);
  } else if (type->number == NUMBER_FLOAT) {
    value.real = lua_tonumber(L, index);
    if (type->size < 8 && isfinite(value.real) && isinf(number_rounded(type, value.real)))
      return false;
  } else if (!to_integer(L, index, type, &value.integer)) {
    return false;
  }
  number_store(type, value, bytes);
  return true;
}

static void convert(lua_State *L, int index, const Type *type, uint8_t *bytes, const Place *place);

static _Noreturn void refuse_key(lua_State *L, const Place *place, const char *instead) {
  const char *key =
      lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : describe_value(L, lua_gettop(L) - 1);
  raise_new(L, ERROR_ARGUMENT, "%s has the key '%.100s', but %s", push_place(L, place), key, instead);
}

static _Noreturn void refuse_other_keys(lua_State *L, int table, uint32_t length, const Place *place) {
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
    if (!lua_isinteger(L, -2) || lua_tointeger(L, -2) < 1)
      refuse_key(L, place, lua_isinteger(L, -2) ? "Lua lists start at 1" : "it must be a list");
  raise_new(L, ERROR_ARGUMENT, "%s[%u] is nil: the list has a hole", push_place(L, place), length + 1);
}

// A length alone would hide whatever lies beyond a hole, so each element also takes a step through the keys.
static void convert_list(lua_State *L, int table, const Type *element, uint32_t length, uint8_t *bytes,
                         const Place *outer) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_pushnil(L);
  int key = lua_gettop(L), value = key + 2;
  for (uint32_t i = 0; i < length; i++, bytes += element->size) {
    int kind = lua_next(L, table) ? lua_rawgeti(L, table, (lua_Integer)i + 1) : LUA_TNIL;
    if (element->shape != SHAPE_SCALAR || !to_scalar(L, value, kind, element, bytes)) {
      Place place = {.outer = outer, .index = (lua_Integer)i + 1};
      if (kind == LUA_TNIL)
        raise_new(L, ERROR_ARGUMENT, "%s is nil: the list has a hole", push_place(L, &place));
      convert(L, value, element, bytes, &place);
    }
    lua_settop(L, key);
  }
  if (lua_next(L, table))
    refuse_other_keys(L, table, length, outer);
}

static void convert_struct(lua_State *L, int table, const Type *type, uint8_t *bytes, const Place *outer) {
  uint32_t seen = 0;
  memset(bytes, 0, type->size);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), seen++) {
    size_t size = 0;
    const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tolstring(L, -2, &size) : "";
    const Field *field = type->fields, *end = field + type->count;
    while (field < end && (strcmp(field->name, key) != 0 || strlen(key) != size))
      field++;
    if (field == end)
      refuse_key(L, outer, "its struct has no such field");
    convert(L, lua_gettop(L), field->type, bytes + field->offset,
            &(Place){.outer = outer, .name = field->name});
  }
  for (const Field *field = type->fields; seen < type->count; field++, lua_pop(L, 1)) {
    lua_pushstring(L, field->name);
    if (lua_rawget(L, table) == LUA_TNIL)
      raise_new(L, ERROR_ARGUMENT, "%s lacks the field '%s' of %s", push_place(L, outer), field->name,
                type->name);
  }
}

int unwrap_table(lua_State *L, int index) {
  luaL_checkstack(L, 6, NULL);
  return lua_getmetatable(L, index) && lua_rawgetp(L, -1, &CONTENTS) == LUA_TTABLE ? lua_gettop(L) : index;
}

static void convert(lua_State *L, int index, const Type *type, uint8_t *bytes, const Place *place) {
  int kind = lua_type(L, index);
  if (type->shape == SHAPE_SCALAR ? !to_scalar(L, index, kind, type, bytes) : kind != LUA_TTABLE)
    refuse(L, index, type, place);
  if (type->shape == SHAPE_SCALAR)
    return;
  int top = lua_gettop(L), table = unwrap_table(L, index);
  if (type->shape == SHAPE_STRUCT) {
    convert_struct(L, table, type, bytes, place);
  } else {
    lua_Unsigned length = lua_rawlen(L, table);
    if (length != type->count)
      raise_new(L, ERROR_ARGUMENT, "%s is a list of %llu, but a %s has %u parts", push_place(L, place),
                (unsigned long long)length, type->name, type->count);
    convert_list(L, table, type->element, type->count, bytes, place);
  }
  lua_settop(L, top);
}

void value_to_bytes(lua_State *L, int index, const Type *type, void *bytes, const char *what) {
  convert(L, index, type, bytes, &(Place){.name = what});
}

const void *list_to_bytes(lua_State *L, int index, const Type *element, uint32_t *length) {
  int table = unwrap_table(L, index);
  lua_Unsigned count = lua_rawlen(L, table);
  if (count > MAX_LENGTH)
    raise_new(L, ERROR_ARGUMENT, "the data has holes");
  *length = (uint32_t)count;
  uint8_t *bytes = lua_newuserdatauv(L, (size_t)count * element->size, 0);
  convert_list(L, table, element, *length, bytes, &(Place){.name = "data"});
  return bytes;
}

static inline void push_scalar(lua_State *L, const Type *type, const void *bytes) {
  Number value = number_load(type, bytes);
  if (type->number == NUMBER_FLOAT)
    lua_pushnumber(L, value.real);
  else if (type->number == NUMBER_BOOL)
    lua_pushboolean(L, value.integer != 0);
  else
    lua_pushinteger(L, value.integer);
}

typedef void PushPart(lua_State *L, const Type *type, const void *bytes);

static inline void push_parts(lua_State *L, const Type *element, uint32_t length, const uint8_t *bytes,
                              PushPart *push) {
  lua_createtable(L, (int)length, 0);
  for (uint32_t i = 0; i < length; i++) {
    push(L, element, bytes + (size_t)i * element->size);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void push_table(lua_State *L, const Type *type, const uint8_t *bytes, PushPart *push) {
  luaL_checkstack(L, 6, NULL);
  if (type->shape != SHAPE_STRUCT) {
    push_parts(L, type->element, type->count, bytes, push);
    return;
  }
  lua_createtable(L, 0, (int)type->count);
  for (uint32_t i = 0; i < type->count; i++) {
    push(L, type->fields[i].type, bytes + type->fields[i].offset);
    lua_setfield(L, -2, type->fields[i].name);
  }
}

void push_value(lua_State *L, const Type *type, const void *bytes) {
  if (type->shape == SHAPE_SCALAR)
    push_scalar(L, type, bytes);
  else
    push_table(L, type, bytes, push_value);
}

void push_list(lua_State *L, const Type *element, uint32_t length, const void *bytes) {
  if (element->shape == SHAPE_SCALAR)
    push_parts(L, element, length, bytes, push_scalar);
  else
    push_parts(L, element, length, bytes, push_value);
}

static int contents_of(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  return unwrap_table(L, 1);
}

static int read_only_assign(lua_State *L) {
  raise_new(L, ERROR_ARGUMENT,
            "v[i] is a copy of the element, so assigning to a part of it would change nothing\n"
            "hint: local e = v:get(i), change e, then v[i] = e");
}

static int read_only_length(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)lua_rawlen(L, contents_of(L)));
  return 1;
}

static int read_only_next(lua_State *L) {
  lua_settop(L, 2);
  int contents = contents_of(L);
  lua_pushvalue(L, 2);
  return lua_next(L, contents) ? 2 : 0;
}

static int read_only_pairs(lua_State *L) {
  lua_pushcfunction(L, read_only_next);
  lua_pushvalue(L, 1);
  return 2;
}

void push_read_only(lua_State *L, const Type *type, const void *bytes) {
  static const luaL_Reg METAMETHODS[] = {{"__newindex", read_only_assign},
                                         {"__len", read_only_length},
                                         {"__pairs", read_only_pairs},
                                         {NULL, NULL}};
  if (type->shape == SHAPE_SCALAR) {
    push_scalar(L, type, bytes);
    return;
  }
  luaL_checkstack(L, 6, NULL);
  lua_newtable(L);
  lua_createtable(L, 0, 6);
  add_functions(L, METAMETHODS);
  lua_getiuservalue(L, MODULE_INDEX, VALUE_SHOW_ELEMENT);
  lua_setfield(L, -2, "__tostring");
  push_table(L, type, bytes, push_read_only);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, -3, &CONTENTS);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}
