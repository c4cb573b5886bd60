#include "runtime/resource.h"

#include "base/numbers.h"
#include "runtime/transfer.h"

#include <stdio.h>

const char *const RESOURCE_NAMES[RESOURCE_KINDS] = {"GpuAtomic", "GpuVec", "GpuAtomicVec", "GpuQueue",
                                                    "GpuAtomicMap"};

Range resource_range(const Resource *resource) {
  if (resource_is_vec(resource))
    return (Range){resource->offset, resource_offset(resource, resource->length)};
  return (Range){0, resource->storage->size};
}

bool resource_abandon(Context *context, Resource *resource) {
  resource_free(context, resource);
  return false;
}

bool resource_reserve(Context *context, Resource *resource, Error *error) {
  resource->storage = storage_create(context, resource_bytes(resource), resource->live, error);
  return resource->storage != NULL;
}

bool resource_allocate(Context *context, Resource *resource, const void *bytes, Error *error) {
  if (!resource_reserve(context, resource, error))
    return false;
  bool filled = bytes ? transfer_initialize(context, resource->storage, bytes, error)
                      : transfer_zero(context, resource->storage, error);
  return filled || resource_abandon(context, resource);
}

bool resource_clone(Context *context, const Resource *source, Resource *clone, Error *error) {
  if (!resource_reserve(context, clone, error))
    return false;
  return transfer_copy(context, clone->storage, 0, source->storage, source->offset, resource_bytes(clone),
                       error) ||
         resource_abandon(context, clone);
}

bool resource_grow(Context *context, Resource *resource, uint32_t length, Error *error) {
  Storage *storage = resource->storage;
  uint64_t needed = resource_offset(resource, length);
  if (needed <= storage->size)
    return true;
  uint64_t ample = smaller(2 * storage->size, resource_offset(resource, MAX_LENGTH));
  Storage *roomier = ample > needed ? storage_create(context, ample, false, error) : NULL;
  if (!roomier && (ample <= needed || error->kind == ERROR_MEMORY || error->kind == ERROR_LIMIT))
    roomier = storage_create(context, needed, false, error);
  bool is_copied = roomier && transfer_copy(context, roomier, 0, storage, 0, storage->size, error);
  if (is_copied)
    storage_swap(storage, roomier);
  storage_release(context, roomier);
  return is_copied;
}

void resource_view(const Resource *vec, uint64_t skipped, const Type *type, uint32_t length, Resource *view) {
  *view = (Resource){.kind = resource_is_vec(vec) ? vec->kind : RESOURCE_VEC,
                     .is_view = true,
                     .storage = vec->storage,
                     .type = type,
                     .offset = vec->offset + skipped,
                     .length = length};
  vec->storage->owned.references++;
}

void resource_set_shape(Resource *vec, const uint32_t sides[3], int dimensions) {
  vec->dimensions = dimensions > 1 ? (uint8_t)dimensions : 0;
  for (int axis = 0; axis < 3; axis++)
    vec->sides[axis] = axis < vec->dimensions ? sides[axis] : 1;
}

void resource_copy_shape(Resource *vec, const Resource *source) {
  if (vec->length == source->length)
    resource_set_shape(vec, source->sides, source->dimensions);
}

SidesText show_sides(const uint32_t sides[3], int dimensions) {
  SidesText shown = {0};
  for (int axis = 0, used = 0; axis < dimensions; axis++)
    used += snprintf(shown.text + used, sizeof shown.text - (size_t)used, axis ? " x %u" : "%u", sides[axis]);
  return shown;
}

void resource_free(Context *context, Resource *resource) {
  if (context_is_ours(context))
    storage_release(context, resource->storage);
  resource->storage = NULL;
}
