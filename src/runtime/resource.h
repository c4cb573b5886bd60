// What a program holds: a typed range of a storage.
#pragma once

#include "model/type.h"
#include "runtime/hazard.h"

typedef enum {
  RESOURCE_ATOMIC,
  RESOURCE_VEC,
  RESOURCE_ATOMIC_VEC,
  RESOURCE_QUEUE,
  RESOURCE_MAP,
  RESOURCE_KINDS,
} ResourceKind;

extern const char *const RESOURCE_NAMES[RESOURCE_KINDS];

enum { MAX_LENGTH = INT32_MAX };

typedef struct {
  ResourceKind kind;
  Storage *storage; // NULL once freed, and while pending. A view holds a reference of its own.
  const Type *type;
  uint64_t offset;      // of the first element
  uint32_t length;      // 1 for an atomic, a queue's capacity, a map's slots
  bool live;            // an atomic that the host may use while kernels run
  int64_t known_count;  // of a queue's items, or -1 when only the device knows
  const Type *key_type; // of a map
  uint32_t capacity;    // of a map
  bool is_view;
  uint8_t dimensions; // of a shaped vec: 2 or 3. A flat one has 0.
  uint32_t sides[3];  // of a shaped vec, x first, and 1 past its dimensions

  // A vec is pending while it has a value: see link.h. It has the elements for which the guard is true, if it
  // has one, and its length is then that before the filter.
  Link *value, *guard;
  uint64_t made_after; // the last batch when it became pending
} Resource;

static inline bool resource_is_vec(const Resource *resource) {
  return resource->kind == RESOURCE_VEC || resource->kind == RESOURCE_ATOMIC_VEC;
}

static inline uint64_t resource_bytes(const Resource *resource) {
  return (uint64_t)resource->length * resource->type->size;
}

// Of the element at `index`, from 0, within the storage.
static inline uint64_t resource_offset(const Resource *resource, uint64_t index) {
  return resource->offset + index * resource->type->size;
}

// All that a kernel can touch through it.
Range resource_range(const Resource *resource);

// Gives storage, with undefined contents, to a vec or an atomic whose other members are set.
bool resource_reserve(Context *context, Resource *resource, Error *error);

// The same, with contents. `bytes` is NULL for zeros.
bool resource_allocate(Context *context, Resource *resource, const void *bytes, Error *error);

// The same, with the first elements of a vec or a queue of its type.
bool resource_clone(Context *context, const Resource *source, Resource *clone, Error *error);

// Makes room for `length` elements in a vec or a queue, and keeps its memory's contents, views and readers.
// It takes twice the room that it had if it can, so growing takes amortized constant time. Memory never
// shrinks, so a place that was inside it stays so.
bool resource_grow(Context *context, Resource *resource, uint32_t length, Error *error);

// Makes `view` share `length` elements of `type`, starting `skipped` bytes into a vec or a queue's items.
void resource_view(const Resource *vec, uint64_t skipped, const Type *type, uint32_t length, Resource *view);

// Gives a vec the first `dimensions` of `sides`, whose product is its length. Fewer than 2 make it flat.
void resource_set_shape(Resource *vec, const uint32_t sides[3], int dimensions);

// Gives a vec the shape of `source`, if they have one length.
void resource_copy_shape(Resource *vec, const Resource *source);

typedef struct {
  char text[40];
} SidesText;

// For messages: "640 x 480".
SidesText show_sides(const uint32_t sides[3], int dimensions);

// May be repeated, and is safe in a finalizer.
void resource_free(Context *context, Resource *resource);

// Frees a resource that could not be set up, and returns false.
bool resource_abandon(Context *context, Resource *resource);
