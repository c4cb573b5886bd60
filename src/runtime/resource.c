#include "runtime/resource.h"

#include "runtime/transfer.h"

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

void resource_view(const Resource *vec, uint64_t skipped, const Type *type, uint32_t length, Resource *view) {
  *view = (Resource){.kind = vec->kind,
                     .storage = vec->storage,
                     .type = type,
                     .offset = vec->offset + skipped,
                     .length = length};
  vec->storage->owned.references++;
}

void resource_free(Context *context, Resource *resource) {
  if (context_is_ours(context))
    storage_release(context, resource->storage);
  resource->storage = NULL;
}
