// GpuAtomic, and the atomic operations that GpuAtomicVec shares with it.
#include "binding/atomic.h"

#include "binding/check.h"
#include "binding/collector.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/type.h"
#include "binding/value.h"
#include "os/extensions.h"
#include "runtime/atomic.h"
#include "runtime/transfer.h"

#include <string.h>

const Type *check_atomic_type(lua_State *L, int index) {
  const Type *type = check_type(L, index);
  Error error;
  OR_RAISE(L, atomic_check_type(ATOMIC_LOAD, type, &error));
  return type;
}

static bool check_live_option(lua_State *L, int options, const Type *type) {
  bool live = false;
  if (lua_isnil(L, options))
    return false;
  if (!lua_istable(L, options))
    raise_new(L, ERROR_ARGUMENT, "the options must be a table, not %s", describe_value(L, options));
  for (lua_pushnil(L); lua_next(L, options); lua_pop(L, 1)) {
    const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "?";
    if (strcmp(name, "live") != 0)
      raise_new(L, ERROR_ARGUMENT, "GpuAtomic.new has no option '%.100s'\nhint: did you mean 'live'?", name);
    if (!lua_isboolean(L, -1))
      raise_new(L, ERROR_ARGUMENT, "the option 'live' must be true or false");
    live = lua_toboolean(L, -1);
  }
  if (live && type->size > sizeof(uint64_t))
    raise_new(L, ERROR_ARGUMENT, "a live atomic holds 8 bytes at most, and %s has %u", type->name,
              type->size);
  return live;
}

static int atomic_new(lua_State *L) {
  lua_settop(L, 3);
  const Type *type = check_atomic_type(L, 1);
  uint8_t value[TYPE_MAX_ATOMIC_SIZE] = {0};
  if (!lua_isnil(L, 2))
    value_to_bytes(L, 2, type, value, "the value");
  bool live = check_live_option(L, 3, type);
  Resource *atomic = push_sized_resource(L, RESOURCE_ATOMIC, type, 1);
  atomic->live = live;
  Error error;
  OR_RECOVER(L, resource_allocate(enter(L), atomic, value, &error));
  return 1;
}

static int give_value(lua_State *L, TYPE_OF(transfer_read) * read) {
  const Resource *atomic = check_resource(L, 1 << RESOURCE_ATOMIC);
  uint8_t value[TYPE_MAX_ATOMIC_SIZE];
  Error error;
  OR_RECOVER(L, read(enter_with(L, atomic), atomic->storage, 0, atomic->type->size, value, &error));
  push_value(L, atomic->type, value);
  return 1;
}

static int atomic_get(lua_State *L) {
  return give_value(L, transfer_read);
}

// For computing a pending vec, which can happen in a call that would otherwise raise no fault.
static int get_quietly(lua_State *L) {
  return give_value(L, transfer_read_quietly);
}

static int atomic_set(lua_State *L) {
  const Resource *atomic = check_resource(L, 1 << RESOURCE_ATOMIC);
  uint8_t value[TYPE_MAX_ATOMIC_SIZE];
  value_to_bytes(L, 2, atomic->type, value, "the value");
  write_data(L, atomic, 0, &(Data){.length = 1, .bytes = value});
  return 0;
}

// The second upvalue is the operation.
static int operate(lua_State *L) {
  const Resource *resource = check_resource(L, 1 << RESOURCE_ATOMIC | 1 << RESOURCE_ATOMIC_VEC);
  AtomicCall call = {.operation = (AtomicOperation)lua_tointeger(L, lua_upvalueindex(2))};
  const AtomicInfo *info = &ATOMIC_INFO[call.operation];
  Error error;
  OR_RAISE(L, atomic_check_type(call.operation, resource->type, &error));
  bool indexed = resource->kind == RESOURCE_ATOMIC_VEC;
  int first = indexed ? 3 : 2;
  if (lua_gettop(L) < first - 1 + info->operands)
    raise_new(L, ERROR_ARGUMENT, "%s on a %s takes %s%d value%s", info->name, RESOURCE_NAMES[resource->kind],
              indexed ? "an index and " : "", info->operands, info->operands == 1 ? "" : "s");
  uint32_t index = indexed ? check_index(L, 2, resource) : 0;
  for (int i = 0; i < info->operands; i++)
    value_to_bytes(L, first + i, resource->type, call.operands[i], "the operand");
  // A table for the old value takes Lua's memory, which must not run out once that value has been replaced.
  AtomicCall seen = {.operation = ATOMIC_LOAD};
  bool looks_first = resource->type->shape != SHAPE_SCALAR && !resource->live &&
                     call.operation != ATOMIC_LOAD && call.operation != ATOMIC_STORE;
  if (looks_first) {
    OR_RECOVER(L, atomic_run(enter_with(L, resource), resource, index, &seen, &error));
    push_value(L, resource->type, seen.old);
  }
  OR_RECOVER(L, prepare_write(L, resource, index, call.operation != ATOMIC_LOAD, &error) &&
                    atomic_run(enter(L), resource, index, &call, &error));
  if (call.operation == ATOMIC_STORE)
    return 0;
  if (!looks_first || memcmp(seen.old, call.old, resource->type->size) != 0)
    push_value(L, resource->type, call.old);
  return 1;
}

void add_atomic_operations(lua_State *L, ResourceKind kind) {
  lua_getiuservalue(L, MODULE_INDEX, VALUE_METATABLES + (int)kind);
  lua_rawgeti(L, -1, METHODS_KEY);
  for (int operation = 0; operation < ATOMIC_OPERATION_COUNT; operation++) {
    if (atomic_takes_function(operation))
      continue;
    lua_pushvalue(L, MODULE_INDEX);
    lua_pushinteger(L, operation);
    lua_pushcclosure(L, operate, 2);
    lua_setfield(L, -2, ATOMIC_INFO[operation].name);
  }
  lua_pop(L, 2);
}

static int is_live(lua_State *L) {
  lua_pushboolean(L, class_of(L, 1) == (Class)RESOURCE_ATOMIC && ((Resource *)lua_touserdata(L, 1))->live);
  return 1;
}

void open_atomic(lua_State *L) {
  static const luaL_Reg CONSTRUCTORS[] = {{"new", atomic_new}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {{"get", atomic_get}, {"set", atomic_set}, {NULL, NULL}};
  static const luaL_Reg INTERNAL[] = {{"is_live", is_live}, {"get_quietly", get_quietly}, {NULL, NULL}};
  class_define(L, &(ClassDefinition){(Class)RESOURCE_ATOMIC, FUNCTION_LISTS(CONSTRUCTORS),
                                     FUNCTION_LISTS(METHODS, RESOURCE_METHODS),
                                     FUNCTION_LISTS(RESOURCE_METAMETHODS)});
  add_atomic_operations(L, RESOURCE_ATOMIC);
  add_functions(L, INTERNAL);
}
