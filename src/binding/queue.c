// GpuQueue.
#include "runtime/queue.h"

#include "binding/check.h"
#include "binding/collector.h"
#include "binding/expression.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/type.h"
#include "binding/value.h"
#include "runtime/transfer.h"

static Resource *check_queue(lua_State *L) {
  return check_resource(L, 1 << RESOURCE_QUEUE);
}

static uint32_t count_of(lua_State *L, Resource *queue) {
  uint32_t count;
  Error error;
  OR_RECOVER(L, queue_count(enter_with(L, queue), queue, &count, &error));
  return count;
}

static void set_count(lua_State *L, Resource *queue, uint32_t count) {
  Error error;
  OR_RECOVER(L, queue_set_count(enter_with(L, queue), queue, count, &error));
}

static int queue_new(lua_State *L) {
  const Type *type = check_type(L, 1);
  uint32_t capacity = check_length(L, 2, "the capacity");
  Resource *queue = push_sized_resource(L, RESOURCE_QUEUE, type, capacity);
  Error error;
  OR_RECOVER(L, queue_allocate(enter(L), queue, &error));
  return 1;
}

static int length(lua_State *L) {
  lua_pushinteger(L, count_of(L, check_queue(L)));
  return 1;
}

static int capacity(lua_State *L) {
  lua_pushinteger(L, check_queue(L)->length);
  return 1;
}

static int push(lua_State *L) {
  lua_settop(L, 2);
  Resource *queue = check_queue(L);
  void *item = lua_newuserdatauv(L, queue->type->size, 0);
  value_to_bytes(L, 2, queue->type, item, "the item");
  Error error;
  uint32_t first = queue->known_count < 0 ? 0 : (uint32_t)queue->known_count;
  OR_RECOVER(L, prepare_write(L, queue, first, queue->length - first, &error) &&
                    queue_push(enter(L), queue, item, &error));
  return 0;
}

static int write_items(lua_State *L) {
  Resource *queue = check_queue(L);
  Data data = check_data(L, 2, queue->type);
  Error error;
  OR_RAISE(L, queue_check_room(queue, data.length, &error));
  // With room for both, the count cannot fail to follow the items.
  OR_RECOVER(L, prepare_write(L, queue, 0, data.length, &error) &&
                    context_prepare(enter(L), TRANSFER_STEPS, &error));
  write_data(L, queue, 0, &data);
  set_count(L, queue, data.length);
  lua_settop(L, 1);
  return 1;
}

static void push_items(lua_State *L, const Resource *queue, uint32_t count) {
  push_list(L, queue->type, count,
            push_download(L, queue, queue->offset, (uint64_t)count * queue->type->size));
}

static int to_table(lua_State *L) {
  Resource *queue = check_queue(L);
  push_items(L, queue, count_of(L, queue));
  return 1;
}

static int to_vec(lua_State *L) {
  Resource *queue = check_queue(L);
  push_clone(L, queue, count_of(L, queue), RESOURCE_VEC);
  return 1;
}

static int clear(lua_State *L) {
  set_count(L, check_queue(L), 0);
  return 0;
}

static int reserve(lua_State *L) {
  Resource *queue = check_queue(L);
  uint32_t wanted = check_length(L, 2, "the capacity");
  grow(L, queue, wanted);
  queue->length = wanted > queue->length ? wanted : queue->length;
  lua_settop(L, 1);
  return 1;
}

// Returns a view of the items, for the algorithms.
static int queue_items(lua_State *L) {
  Resource *view = push_resource(L, RESOURCE_VEC), *queue = check_queue(L);
  resource_view(queue, 0, queue->type, element_count(L, queue), view);
  return 1;
}

// The first few items, for tostring.
static int queue_head(lua_State *L) {
  Resource *queue = check_queue(L);
  uint32_t wanted = check_length(L, 2, "the count"), count = count_of(L, queue);
  push_items(L, queue, wanted < count ? wanted : count);
  return 1;
}

static int index_queue(lua_State *L) {
  check_self(L, 1 << RESOURCE_QUEUE);
  return push_member(L);
}

void open_queue(lua_State *L) {
  static const luaL_Reg CONSTRUCTORS[] = {{"new", queue_new}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {
      {"push", push},   {"write", write_items}, {"to_table", to_table}, {"to_vec", to_vec},
      {"clear", clear}, {"capacity", capacity}, {"reserve", reserve},   {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__len", length}, {"__index", index_queue}, {NULL, NULL}};
  static const luaL_Reg INTERNAL[] = {{"queue_head", queue_head}, {"queue_items", queue_items}, {NULL, NULL}};
  class_define(L, &(ClassDefinition){(Class)RESOURCE_QUEUE, FUNCTION_LISTS(CONSTRUCTORS),
                                     FUNCTION_LISTS(METHODS, RESOURCE_METHODS),
                                     FUNCTION_LISTS(METAMETHODS, RESOURCE_METAMETHODS)});
  add_functions(L, INTERNAL);
}
