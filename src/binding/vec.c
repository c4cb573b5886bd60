// GpuVec and GpuAtomicVec.
#include "binding/atomic.h"
#include "binding/bytes.h"
#include "binding/check.h"
#include "binding/collector.h"
#include "binding/expression.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/type.h"
#include "binding/value.h"
#include "runtime/transfer.h"

static int create(lua_State *L, ResourceKind kind, bool from_bytes) {
  const Type *type = kind == RESOURCE_ATOMIC_VEC ? check_atomic_type(L, 1) : check_type(L, 1);
  lua_settop(L, 2);
  int given = lua_type(L, 2);
  if (from_bytes && given != LUA_TSTRING)
    raise_new(L, ERROR_ARGUMENT, "from_bytes takes a string, not %s", describe_value(L, 2));
  if (!from_bytes && given != LUA_TNUMBER && given != LUA_TTABLE)
    raise_new(L, ERROR_ARGUMENT, "%s.new takes a length or a table after the type, not %s%s",
              RESOURCE_NAMES[kind], describe_value(L, 2),
              given == LUA_TSTRING ? "\nhint: a string of bytes goes to from_bytes" : "");
  Data data =
      given == LUA_TNUMBER ? (Data){.length = check_length(L, 2, "the length")} : check_data(L, 2, type);
  Resource *vec = push_sized_resource(L, kind, type, data.length);
  Error error;
  OR_RECOVER(L, resource_allocate(enter(L), vec, data.bytes, &error));
  return 1;
}

static int vec_new(lua_State *L) {
  return create(L, RESOURCE_VEC, false);
}

static int vec_from_bytes(lua_State *L) {
  return create(L, RESOURCE_VEC, true);
}

static int atomic_vec_new(lua_State *L) {
  return create(L, RESOURCE_ATOMIC_VEC, false);
}

static int atomic_vec_from_bytes(lua_State *L) {
  return create(L, RESOURCE_ATOMIC_VEC, true);
}

// Room for one element: `small` if it fits there, or else a new userdata.
static void *element_space(lua_State *L, const Type *type, uint8_t small[TYPE_MAX_ATOMIC_SIZE]) {
  return type->size <= TYPE_MAX_ATOMIC_SIZE ? small : lua_newuserdatauv(L, type->size, 0);
}

static int push_element(lua_State *L, const Resource *vec, uint32_t index,
                        void (*push)(lua_State *, const Type *, const void *)) {
  uint8_t small[TYPE_MAX_ATOMIC_SIZE];
  void *bytes = element_space(L, vec->type, small);
  Error error;
  OR_RECOVER(L, transfer_read(enter_with(L, vec), vec->storage, resource_offset(vec, index), vec->type->size,
                              bytes, &error));
  push(L, vec->type, bytes);
  return 1;
}

static int vec_get(lua_State *L) {
  const Resource *vec = check_resource(L, ANY_VEC);
  return push_element(L, vec, check_index(L, 2, vec), push_value);
}

static int vec_set(lua_State *L) {
  lua_settop(L, 3);
  const Resource *vec = check_resource(L, ANY_VEC);
  uint32_t index = check_index(L, 2, vec);
  uint8_t small[TYPE_MAX_ATOMIC_SIZE];
  void *bytes = element_space(L, vec->type, small);
  value_to_bytes(L, 3, vec->type, bytes, "the value");
  write_data(L, vec, index, &(Data){.length = 1, .bytes = bytes});
  return 0;
}

static int vec_index(lua_State *L) {
  if (lua_type(L, 2) == LUA_TSTRING) {
    check_self(L, ANY_VEC);
    return push_member(L);
  }
  if (ANY_RESOURCE >> class_of(L, 2) & 1)
    raise_new(
        L, ERROR_ARGUMENT,
        "an index must be a number, not %s\nhint: use v:take(indices), or v:filter(\"flag\", {flag = flags})",
        describe_value(L, 2));
  const Resource *vec = check_resource(L, ANY_VEC);
  lua_Integer position = lua_tointeger(L, 2);
  if (position < 1 || position > vec->length)
    return 0;
  return push_element(L, vec, (uint32_t)(position - 1), push_read_only);
}

static int vec_next(lua_State *L) {
  const Resource *vec = check_resource(L, ANY_VEC);
  lua_Unsigned done = (lua_Unsigned)lua_tointeger(L, 2);
  if (done >= vec->length)
    return 0;
  push_element(L, vec, (uint32_t)done, push_read_only);
  lua_pushinteger(L, (lua_Integer)done + 1);
  lua_insert(L, -2);
  return 2;
}

static int vec_pairs(lua_State *L) {
  push_function(L, vec_next);
  lua_pushvalue(L, 1);
  return 2;
}

static int vec_length(lua_State *L) {
  const Resource *vec = check_self(L, ANY_VEC);
  enter_with(L, vec->guard ? check_resource(L, ANY_VEC) : vec);
  lua_pushinteger(L, vec->length);
  return 1;
}

static int vec_to_table(lua_State *L) {
  const Resource *vec = check_resource(L, ANY_VEC);
  uint32_t length = vec->length; // a finalizer could change it
  push_list(L, vec->type, length, push_download(L, vec, vec->offset, resource_bytes(vec)));
  return 1;
}

static int vec_to_bytes(lua_State *L) {
  push_string_of(L, check_resource(L, ANY_VEC));
  return 1;
}

static int vec_write(lua_State *L) {
  lua_settop(L, 3);
  const Resource *vec = check_resource(L, ANY_VEC);
  lua_Integer at = lua_isnil(L, 3) ? 1 : check_whole(L, 3, "the position");
  Data data = check_data(L, 2, vec->type);
  if (at < 1 || at - 1 > (lua_Integer)vec->length - data.length)
    raise_new(L, ERROR_BOUNDS, "%u elements written at index %lld do not fit in a length of %u%s",
              data.length, (long long)at, vec->length, at == 0 ? "\nhint: Lua indices start at 1" : "");
  write_data(L, vec, (uint32_t)(at - 1), &data);
  lua_settop(L, 1);
  return 1;
}

static void fill_elements(lua_State *L, const Resource *vec, uint32_t first, uint32_t count,
                          const void *pattern, uint32_t pattern_size) {
  Error error;
  OR_RECOVER(L, prepare_write(L, vec, first, count, &error) &&
                    transfer_fill(enter(L), vec->storage, resource_offset(vec, first),
                                  (uint64_t)count * vec->type->size, pattern, pattern_size, &error));
}

static int vec_fill(lua_State *L) {
  lua_settop(L, 2);
  const Resource *vec = check_resource(L, ANY_VEC);
  uint8_t small[TYPE_MAX_ATOMIC_SIZE];
  void *pattern = element_space(L, vec->type, small);
  value_to_bytes(L, 2, vec->type, pattern, "the value");
  fill_elements(L, vec, 0, vec->length, pattern, vec->type->size);
  lua_settop(L, 1);
  return 1;
}

static Resource *check_growable(lua_State *L) {
  Resource *vec = check_resource(L, ANY_VEC);
  if (vec->is_view)
    raise_new(L, ERROR_ARGUMENT,
              "a view cannot change its length\nhint: change its parent's, or its :clone()'s");
  return vec;
}

static void change_length(Resource *vec, uint32_t length) {
  if (length != vec->length)
    resource_set_shape(vec, NULL, 0);
  vec->length = length;
}

static int vec_resize(lua_State *L) {
  Resource *vec = check_growable(L);
  uint32_t length = check_length(L, 2, "the length"), kept = vec->length;
  grow(L, vec, length);
  if (length > kept)
    fill_elements(L, vec, kept, length - kept, &(uint8_t){0}, 1);
  change_length(vec, length);
  lua_settop(L, 1);
  return 1;
}

static int vec_append(lua_State *L) {
  lua_settop(L, 2);
  Resource *vec = check_growable(L);
  Data data = check_data(L, 2, vec->type);
  uint32_t kept = vec->length;
  if (data.length > MAX_LENGTH - kept)
    raise_new(L, ERROR_LIMIT, "%u and %u elements are more than 2^31 - 1", kept, data.length);
  grow(L, vec, kept + data.length);
  write_data(L, vec, kept, &data);
  change_length(vec, kept + data.length);
  lua_settop(L, 1);
  return 1;
}

static int vec_clone(lua_State *L) {
  const Resource *vec = check_resource(L, ANY_VEC);
  push_clone(L, vec, vec->length, vec->kind);
  resource_copy_shape(lua_touserdata(L, -1), vec);
  return 1;
}

static int push_view(lua_State *L, const Resource *vec, uint64_t skipped, const Type *type, uint64_t length) {
  Resource *view = push_resource(L, vec->kind);
  enter_with(L, vec);
  resource_view(vec, skipped, type, (uint32_t)length, view);
  return 1;
}

static int vec_slice(lua_State *L) {
  const Resource *vec = check_resource(L, ANY_VEC);
  lua_Integer first = check_whole(L, 2, "the first index");
  lua_Integer last = lua_isnoneornil(L, 3) ? vec->length : check_whole(L, 3, "the last index");
  if (first < 1 || last > vec->length || last < first - 1)
    raise_new(L, ERROR_BOUNDS, "the slice from %lld to %lld is outside a length of %u%s", (long long)first,
              (long long)last, vec->length, first == 0 ? "\nhint: Lua indices start at 1" : "");
  return push_view(L, vec, (uint64_t)(first - 1) * vec->type->size, vec->type, (uint64_t)(last - first + 1));
}

static int vec_view(lua_State *L) {
  const Resource *vec = check_resource(L, ANY_VEC);
  const Type *type = check_type(L, 2);
  unsigned long long bytes = resource_bytes(vec);
  if (bytes % type->size != 0)
    raise_new(L, ERROR_ARGUMENT, "%llu bytes are not a whole number of %s elements, at %u bytes each", bytes,
              type->name, type->size);
  if (vec->offset % type->alignment != 0)
    raise_new(L, ERROR_ARGUMENT,
              "this slice does not start at a multiple of %u bytes, as %s must\nhint: view its :clone()",
              type->alignment, type->name);
  if (bytes / type->size > MAX_LENGTH)
    raise_new(L, ERROR_LIMIT, "the view would have %llu elements, and the most is 2^31 - 1",
              bytes / type->size);
  push_view(L, vec, 0, type, bytes / type->size);
  if (type->size == vec->type->size)
    resource_copy_shape(lua_touserdata(L, -1), vec);
  return 1;
}

// Reads the sides that follow the vec, and returns how many there are.
static int check_sides(lua_State *L, const Resource *vec, uint32_t sides[3]) {
  static const char *const SIDE_NAMES[] = {"the width", "the height", "the depth"};
  int dimensions = !lua_isnoneornil(L, 4) ? 3 : !lua_isnoneornil(L, 3) ? 2 : 1;
  sides[1] = sides[2] = 1;
  for (int axis = 0; axis < dimensions; axis++)
    sides[axis] = check_length(L, 2 + axis, SIDE_NAMES[axis]);
  // A double is exact wherever the product could be a length.
  double cells = (double)sides[0] * sides[1] * sides[2];
  if (cells != vec->length)
    raise_new(L, ERROR_ARGUMENT, "a shape of %s holds %.0f elements, but this %s has %u",
              show_sides(sides, dimensions).text, cells, RESOURCE_NAMES[vec->kind], vec->length);
  return dimensions;
}

static int vec_reshape(lua_State *L) {
  const Resource *vec = check_resource(L, ANY_VEC);
  uint32_t sides[3];
  int dimensions = check_sides(L, vec, sides);
  push_view(L, vec, 0, vec->type, vec->length);
  resource_set_shape(lua_touserdata(L, -1), sides, dimensions);
  return 1;
}

// As reshape, but changes the vec itself, which unlike a view can still be resized.
static int set_shape(lua_State *L) {
  Resource *vec = check_resource(L, ANY_VEC);
  uint32_t sides[3];
  resource_set_shape(vec, sides, check_sides(L, vec, sides));
  return 0;
}

static int vec_shape(lua_State *L) {
  const Resource *vec = check_self(L, ANY_VEC);
  if (!vec->dimensions)
    return vec_length(L);
  enter_with(L, vec);
  for (int axis = 0; axis < vec->dimensions; axis++)
    lua_pushinteger(L, vec->sides[axis]);
  return vec->dimensions;
}

// For the built-in algorithms, which overwrite every element: zeroing would cost a pass over the memory.
static int uninitialized_vec(lua_State *L) {
  const Type *type = check_type(L, 1);
  uint32_t length = check_length(L, 2, "the length");
  Resource *vec = push_sized_resource(L, RESOURCE_VEC, type, length);
  Error error;
  OR_RECOVER(L, resource_reserve(enter(L), vec, &error));
  return 1;
}

// Returns the description of a vec's elements, or nothing for any other value.
static int element_of(lua_State *L) {
  if (!(ANY_VEC >> class_of(L, 1) & 1))
    return 0;
  const Resource *vec = lua_touserdata(L, 1);
  enter_with(L, vec);
  push_description(L, vec->type);
  return 1;
}

void open_vec(lua_State *L) {
  static const luaL_Reg PLAIN[] = {{"new", vec_new}, {"from_bytes", vec_from_bytes}, {NULL, NULL}};
  static const luaL_Reg ATOMIC[] = {
      {"new", atomic_vec_new}, {"from_bytes", atomic_vec_from_bytes}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {{"get", vec_get},           {"set", vec_set},
                                     {"to_table", vec_to_table}, {"to_bytes", vec_to_bytes},
                                     {"write", vec_write},       {"fill", vec_fill},
                                     {"clone", vec_clone},       {"slice", vec_slice},
                                     {"view", vec_view},         {"resize", vec_resize},
                                     {"append", vec_append},     {"reshape", vec_reshape},
                                     {"shape", vec_shape},       {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__index", vec_index},
                                         {"__newindex", vec_set},
                                         {"__len", vec_length},
                                         {"__pairs", vec_pairs},
                                         {NULL, NULL}};
  static const luaL_Reg INTERNAL[] = {{"uninitialized_vec", uninitialized_vec},
                                      {"element_of", element_of},
                                      {"set_shape", set_shape},
                                      {NULL, NULL}};
  const luaL_Reg *const *methods = FUNCTION_LISTS(METHODS, RESOURCE_METHODS);
  const luaL_Reg *const *metamethods = FUNCTION_LISTS(METAMETHODS, RESOURCE_METAMETHODS);
  class_define(L, &(ClassDefinition){(Class)RESOURCE_VEC, FUNCTION_LISTS(PLAIN), methods, metamethods});
  class_define(L,
               &(ClassDefinition){(Class)RESOURCE_ATOMIC_VEC, FUNCTION_LISTS(ATOMIC), methods, metamethods});
  add_atomic_operations(L, RESOURCE_ATOMIC_VEC);
  add_functions(L, INTERNAL);
}
