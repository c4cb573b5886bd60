// GpuAtomicMap.
#include "runtime/map.h"

#include "base/numbers.h"
#include "binding/atomic.h"
#include "binding/check.h"
#include "binding/collector.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/type.h"
#include "binding/value.h"

static const Resource *check_map(lua_State *L) {
  return check_resource(L, 1 << RESOURCE_MAP);
}

static uint32_t check_capacity(lua_State *L, int index) {
  uint32_t capacity = check_length(L, index, "the capacity");
  if (capacity > MAP_MAX_CAPACITY)
    raise_new(L, ERROR_LIMIT, "the capacity is %u, and a map holds 2^29 keys at most", capacity);
  return capacity;
}

// With no storage yet. May run the collector.
static Resource *push_map(lua_State *L, const Type *key_type, const Type *type, uint32_t capacity) {
  Resource *map = push_resource(L, RESOURCE_MAP);
  map->type = type;
  map->key_type = key_type;
  map->capacity = capacity;
  collect_if_grown(L, 2 * (uint64_t)capacity * (key_type->size + type->size));
  return map;
}

static int map_new(lua_State *L) {
  lua_settop(L, 4);
  const Type *key_type = check_type(L, 1), *type = check_atomic_type(L, 2);
  if (!type_is_wide_integer(key_type))
    raise_new(L, ERROR_ARGUMENT, "a map's keys are 32- or 64-bit integers, not %s", key_type->name);
  uint32_t capacity = check_capacity(L, 3);
  uint8_t initial[TYPE_MAX_ATOMIC_SIZE] = {0};
  if (!lua_isnil(L, 4))
    value_to_bytes(L, 4, type, initial, "the initial value");
  Resource *map = push_map(L, key_type, type, capacity);
  Error error;
  OR_RECOVER(L, map_allocate(enter(L), map, initial, &error));
  return 1;
}

static int length(lua_State *L) {
  const Resource *map = check_map(L);
  uint32_t count;
  Error error;
  OR_RECOVER(L, map_count(enter_with(L, map), map, &count, &error));
  lua_pushinteger(L, count);
  return 1;
}

static int capacity(lua_State *L) {
  lua_pushinteger(L, check_map(L)->capacity);
  return 1;
}

static int get(lua_State *L) {
  const Resource *map = check_map(L);
  uint8_t key[sizeof(uint64_t)], value[TYPE_MAX_ATOMIC_SIZE];
  value_to_bytes(L, 2, map->key_type, key, "the key");
  bool found;
  Error error;
  OR_RECOVER(L, map_get(enter_with(L, map), map, key, value, &found, &error));
  if (found)
    push_value(L, map->type, value);
  else
    lua_pushnil(L);
  return 1;
}

static int set(lua_State *L) {
  lua_settop(L, 3);
  const Resource *map = check_map(L);
  uint8_t key[sizeof(uint64_t)], value[TYPE_MAX_ATOMIC_SIZE];
  value_to_bytes(L, 2, map->key_type, key, "the key");
  value_to_bytes(L, 3, map->type, value, "the value");
  Error error;
  OR_RECOVER(L, map_set(enter_with(L, map), map, key, value, &error));
  return 0;
}

static int to_table(lua_State *L) {
  const Resource *map = check_map(L);
  const uint8_t *copy = push_download(L, map, 0, map->storage->size);
  lua_newtable(L);
  for (uint32_t slot = 0; slot <= map->length; slot++) {
    Number key;
    const uint8_t *value;
    if (map_entry(map, copy, slot, &key, &value)) {
      push_value(L, map->type, value);
      lua_rawseti(L, -2, key.integer);
    }
  }
  return 1;
}

static int clear(lua_State *L) {
  const Resource *map = check_map(L);
  Error error;
  OR_RECOVER(L, map_clear(enter_with(L, map), map, &error));
  return 0;
}

static int push_view(lua_State *L, void (*make)(const Resource *map, Resource *view)) {
  const Resource *map = check_map(L);
  Resource *view = push_resource(L, RESOURCE_VEC);
  enter_with(L, map);
  make(map, view);
  return 1;
}

static int map_key_slots(lua_State *L) {
  return push_view(L, map_view_keys);
}

static int map_value_slots(lua_State *L) {
  return push_view(L, map_view_values);
}

// Arguments: a map, and a type of value. Returns a map with its keys, whose values the caller must write.
static int map_with_keys(lua_State *L) {
  const Resource *source = check_map(L);
  Resource *map = push_map(L, source->key_type, check_atomic_type(L, 2), source->capacity);
  Error error;
  OR_RECOVER(L, map_copy_keys(enter_with(L, source), source, map, &error));
  return 1;
}

// Arguments: a map, and a number of keys. Returns the capacity that it must grow to, or nil if they fit.
static int map_growth(lua_State *L) {
  const Resource *map = check_map(L);
  uint32_t wanted = check_capacity(L, 2);
  if (wanted <= map->capacity)
    return 0;
  lua_pushinteger(L, (lua_Integer)larger(wanted, smaller(2 * (uint64_t)map->capacity, MAP_MAX_CAPACITY)));
  return 1;
}

static int swap_maps(lua_State *L) {
  luaL_argcheck(L, class_of(L, 2) == (Class)RESOURCE_MAP, 2, "a map");
  Resource *first = check_resource(L, 1 << RESOURCE_MAP), *second = lua_touserdata(L, 2), held = *first;
  *first = *second;
  *second = held;
  return 0;
}

void open_map(lua_State *L) {
  static const luaL_Reg CONSTRUCTORS[] = {{"new", map_new}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {{"get", get},     {"set", set},           {"to_table", to_table},
                                     {"clear", clear}, {"capacity", capacity}, {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__len", length}, {NULL, NULL}};
  static const luaL_Reg INTERNAL[] = {{"map_key_slots", map_key_slots}, {"map_value_slots", map_value_slots},
                                      {"map_with_keys", map_with_keys}, {"map_growth", map_growth},
                                      {"swap_maps", swap_maps},         {NULL, NULL}};
  add_functions(L, INTERNAL);
  class_define(L, &(ClassDefinition){(Class)RESOURCE_MAP, FUNCTION_LISTS(CONSTRUCTORS),
                                     FUNCTION_LISTS(METHODS, RESOURCE_METHODS),
                                     FUNCTION_LISTS(METAMETHODS, RESOURCE_METAMETHODS)});
}
