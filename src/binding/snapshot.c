// Snapshot. Its user value is the copy, a resource that lua/enki/snapshot.lua reads and never hands out.
#include "binding/snapshot.h"

#include "binding/check.h"
#include "binding/collector.h"
#include "binding/flow.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "runtime/snapshot.h"

static int read_async(lua_State *L) {
  const Resource *source = check_resource(L, ANY_RESOURCE);
  collect_if_grown(L, snapshot_bytes(source));
  class_new(L, CLASS_SNAPSHOT, 0, 1);
  Resource *copy = push_resource(L, source->kind);
  lua_setiuservalue(L, -2, 1);
  Error error;
  OR_RECOVER(L, snapshot_take(enter_with(L, source), source, copy, &error));
  return 1;
}

void push_copy_in(lua_State *L, int index) {
  lua_getiuservalue(L, index, 1);
  if (!((const Resource *)lua_touserdata(L, -1))->storage)
    raise_new(L, ERROR_ARGUMENT, "this Snapshot has been freed");
}

static int push_copy(lua_State *L) {
  check_self(L, 1 << CLASS_SNAPSHOT);
  push_copy_in(L, 1);
  return 1;
}

static int wait_for_copy(lua_State *L) {
  lua_settop(L, 2);
  double seconds = check_seconds(L, 2);
  push_copy(L);
  return give_whether_finished(L, ((const Resource *)lua_touserdata(L, -1))->storage->owned.last_batch,
                               seconds);
}

static int free_copy(lua_State *L) {
  check_self(L, 1 << CLASS_SNAPSHOT);
  lua_getiuservalue(L, 1, 1);
  resource_free(&module_of(L)->context, lua_touserdata(L, -1));
  return 0;
}

void open_snapshot(lua_State *L) {
  static const luaL_Reg ON_RESOURCES[] = {{"read_async", read_async}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {{"wait", wait_for_copy}, {"free", free_copy}, {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__close", free_copy}, {NULL, NULL}};
  static const luaL_Reg INTERNAL[] = {{"copy_in", push_copy}, {NULL, NULL}};
  for (ResourceKind kind = 0; kind < RESOURCE_KINDS; kind++)
    class_extend(L, (Class)kind, NULL, ON_RESOURCES);
  class_define(
      L, &(ClassDefinition){CLASS_SNAPSHOT, NULL, FUNCTION_LISTS(METHODS), FUNCTION_LISTS(METAMETHODS)});
  add_functions(L, INTERNAL);
}
