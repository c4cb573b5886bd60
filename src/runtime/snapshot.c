#include "runtime/snapshot.h"

#include "runtime/transfer.h"

static Range copied_range(const Resource *source) {
  if (source->kind == RESOURCE_QUEUE)
    return (Range){
        0, resource_offset(source, source->known_count < 0 ? source->length : (uint64_t)source->known_count)};
  return resource_range(source);
}

uint64_t snapshot_bytes(const Resource *source) {
  return copied_range(source).end - copied_range(source).start;
}

bool snapshot_take(Context *context, const Resource *source, Resource *snapshot, Error *error) {
  uint64_t start = copied_range(source).start;
  Storage *copy = storage_snapshot(context, snapshot_bytes(source), error);
  // With a batch of its own, waiting for it waits for nothing later.
  if (!copy || !transfer_snapshot(context, copy, source->storage, start, error) ||
      !gpu_submit(context->gpu, error)) {
    storage_release(context, copy);
    return false;
  }
  *snapshot = *source;
  snapshot->storage = copy;
  snapshot->offset -= start;
  snapshot->live = false;
  return true;
}
