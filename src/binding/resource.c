#include "binding/resource.h"

#include "binding/check.h"
#include "binding/collector.h"
#include "binding/raise.h"
#include "binding/settle.h"
#include "binding/type.h"
#include "binding/value.h"
#include "os/pages.h"
#include "runtime/link.h"
#include "runtime/queue.h"
#include "runtime/transfer.h"

Resource *push_resource(lua_State *L, ResourceKind kind) {
  Resource *resource = class_new(L, (Class)kind, sizeof *resource, 0);
  resource->kind = kind;
  return resource;
}

Resource *push_sized_resource(lua_State *L, ResourceKind kind, const Type *type, uint32_t length) {
  Resource *resource = push_resource(L, kind);
  resource->type = type;
  resource->length = length;
  collect_if_grown(L, resource_bytes(resource));
  return resource;
}

void check_not_freed(lua_State *L, const Resource *resource) {
  if (!resource->storage && !resource->value)
    raise_new(L, ERROR_ARGUMENT, "this %s has been freed", RESOURCE_NAMES[resource->kind]);
}

Context *enter_with(lua_State *L, const Resource *resource) {
  Context *context = enter(L);
  check_not_freed(L, resource);
  return context;
}

bool prepare_write(lua_State *L, const Resource *resource, uint64_t first, uint64_t count, Error *error) {
  enter_with(L, resource);
  if (count > 0)
    collect_readers(L, resource->storage);
  Context *context = enter_with(L, resource);
  Range written = {resource_offset(resource, first), resource_offset(resource, first + count)};
  return link_spare_readers(context, resource->storage, written, error);
}

Resource *check_resource(lua_State *L, unsigned kinds) {
  Resource *resource = check_self(L, kinds);
  settle(L, resource);
  enter_with(L, resource);
  return resource;
}

uint32_t element_count(lua_State *L, Resource *resource) {
  Context *context = enter_with(L, resource);
  if (resource->kind != RESOURCE_QUEUE)
    return resource->length;
  uint32_t count = (uint32_t)resource->known_count;
  Error error;
  OR_RAISE(L, resource->known_count >= 0 || queue_count(context, resource, &count, &error));
  return count;
}

uint32_t check_index(lua_State *L, int index, const Resource *vec) {
  lua_Integer position = check_whole(L, index, "the index");
  if (position < 1 || position > vec->length)
    raise_new(L, ERROR_BOUNDS, "index %lld is outside this %s of length %u%s", (long long)position,
              RESOURCE_NAMES[vec->kind], vec->length,
              position == 0 ? "\nhint: Lua indices start at 1; only kernels count from 0" : "");
  return (uint32_t)(position - 1);
}

const uint8_t *push_download(lua_State *L, const Resource *resource, uint64_t offset, uint64_t size) {
  uint8_t *bytes = lua_newuserdatauv(L, size, 0);
  pages_prepare(bytes, size);
  Error error;
  OR_RECOVER(L, transfer_read(enter_with(L, resource), resource->storage, offset, size, bytes, &error));
  return bytes;
}

void push_clone(lua_State *L, const Resource *source, uint32_t length, ResourceKind kind) {
  Resource *clone = push_sized_resource(L, kind, source->type, length);
  Error error;
  OR_RECOVER(L, resource_clone(enter_with(L, source), source, clone, &error));
}

void grow(lua_State *L, Resource *resource, uint32_t length) {
  check_not_freed(L, resource);
  if (resource_offset(resource, length) > resource->storage->size)
    collect_if_grown(L, (uint64_t)length * resource->type->size);
  Error error;
  OR_RECOVER(L, resource_grow(enter_with(L, resource), resource, length, &error));
}

uint32_t check_element_count(lua_State *L, size_t size, const Type *type) {
  if (size % type->size != 0)
    raise_new(L, ERROR_ARGUMENT, "%zu bytes are not a whole number of %s elements, at %u bytes each", size,
              type->name, type->size);
  if (size / type->size > MAX_LENGTH)
    raise_new(L, ERROR_LIMIT, "the bytes hold %zu elements, and the most is 2^31 - 1", size / type->size);
  return (uint32_t)(size / type->size);
}

Data check_data(lua_State *L, int index, const Type *type) {
  Data data = {0};
  if (lua_type(L, index) == LUA_TTABLE) {
    data.bytes = list_to_bytes(L, index, type, &data.length);
  } else if (lua_type(L, index) == LUA_TSTRING) {
    size_t size;
    data.bytes = lua_tolstring(L, index, &size);
    data.length = check_element_count(L, size, type);
  } else if (ANY_OPERAND >> class_of(L, index) & 1) {
    settle(L, lua_touserdata(L, index));
    data.vec = lua_touserdata(L, index);
    data.length = element_count(L, lua_touserdata(L, index));
    if (data.vec->type != type)
      raise_new(L, ERROR_ARGUMENT, "cannot write %s elements over %s ones", data.vec->type->name, type->name);
  } else {
    raise_new(L, ERROR_ARGUMENT, "the data must be a table, a string of bytes or a vec, not %s%s",
              describe_value(L, index),
              lua_type(L, index) == LUA_TNUMBER ? "\nhint: one element is {x}" : "");
  }
  return data;
}

void write_data(lua_State *L, const Resource *to, uint32_t at, const Data *data) {
  uint64_t offset = resource_offset(to, at), size = (uint64_t)data->length * to->type->size;
  const Resource *from = data->vec;
  Error error;
  if (from)
    OR_RECOVER(L, prepare_write(L, to, at, data->length, &error) &&
                      transfer_copy(enter_with(L, from), to->storage, offset, from->storage, from->offset,
                                    size, &error));
  else
    OR_RECOVER(L, prepare_write(L, to, at, data->length, &error) &&
                      transfer_write(enter(L), to->storage, offset, size, data->bytes, &error));
}

static int free_resource(lua_State *L) {
  pending_free(&module_of(L)->context, check_self(L, ANY_RESOURCE));
  return 0;
}

static int element_type(lua_State *L) {
  const Resource *resource = check_self(L, ANY_RESOURCE);
  enter_with(L, resource);
  push_type(L, resource->type);
  if (!resource->key_type)
    return 1;
  push_type(L, resource->key_type);
  lua_insert(L, -2);
  return 2;
}

const luaL_Reg RESOURCE_METHODS[] = {{"free", free_resource}, {"type", element_type}, {NULL, NULL}};
const luaL_Reg RESOURCE_METAMETHODS[] = {{"__gc", free_resource}, {"__close", free_resource}, {NULL, NULL}};
