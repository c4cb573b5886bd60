// What the userdata of all resources have in common. The userdata is a Resource.
#pragma once

#include "binding/class.h"

enum {
  ANY_VEC = 1 << RESOURCE_VEC | 1 << RESOURCE_ATOMIC_VEC,
  ANY_OPERAND = ANY_VEC | 1 << RESOURCE_QUEUE,
  ANY_RESOURCE = (1 << RESOURCE_KINDS) - 1,
};

extern const luaL_Reg RESOURCE_METHODS[], RESOURCE_METAMETHODS[];

// Pushes a resource with no storage yet.
Resource *push_resource(lua_State *L, ResourceKind kind);

// The same, of `length` elements that the caller is about to allocate. May run the collector.
Resource *push_sized_resource(lua_State *L, ResourceKind kind, const Type *type, uint32_t length);

// The first argument, which must be of one of the kinds in the bit set, and not freed. It is settled.
Resource *check_resource(lua_State *L, unsigned kinds);

void check_not_freed(lua_State *L, const Resource *resource);

// The context, once the resource is known not to be freed. Call it after the last Lua allocation.
Context *enter_with(lua_State *L, const Resource *resource);

// The same check, and then it keeps a write to these elements from reaching any pending vec. Every write to a
// vec or a queue's items starts with this. May run the collector.
bool prepare_write(lua_State *L, const Resource *resource, uint64_t first, uint64_t count, Error *error);

// Of a vec with no filter pending, or of a queue, for which it may wait. Runs no Lua.
uint32_t element_count(lua_State *L, Resource *resource);

// Turns the Lua index at `index` into one from 0.
uint32_t check_index(lua_State *L, int index, const Resource *vec);

// Copies bytes of the resource's storage into a new userdata, which it pushes.
const uint8_t *push_download(lua_State *L, const Resource *resource, uint64_t offset, uint64_t size);

// Pushes a new vec with the first `length` elements of `source`.
void push_clone(lua_State *L, const Resource *source, uint32_t length, ResourceKind kind);

// resource_grow. May run the collector.
void grow(lua_State *L, Resource *resource, uint32_t length);

// How many elements so many bytes hold.
uint32_t check_element_count(lua_State *L, size_t size, const Type *type);

// Elements given as a list, a string of bytes, a vec or a queue.
typedef struct {
  uint32_t length;
  const void *bytes;
  const Resource *vec;
} Data;

// May push values, which the result points into.
Data check_data(lua_State *L, int index, const Type *type);

// `at` counts from 0, and the caller has checked that the data fits.
void write_data(lua_State *L, const Resource *to, uint32_t at, const Data *data);
