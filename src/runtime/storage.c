#include "runtime/storage.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

// Mapped device memory spares a readback its copy, but the host reads it too slowly for more than this.
enum { LARGEST_MAPPED = 256 };

// Memory that was dropped while work still used it may always come to this.
#define LEAST_DROPPED_ALLOWANCE (16 * MIB)
// Blocks below this size never wait for it: the bound on unfinished commands keeps them few enough.
#define SMALLEST_HELD_BACK (4 * KIB)

// Staged uploads and the shadows of run_debug pile up no further than this.
#define MOST_UNFINISHED_SCRATCH (64 * MIB)

static void destroy(Context *context, Owned *owned) {
  Storage *storage = (Storage *)owned;
  *(storage->is_resource ? &context->held_bytes : &context->scratch_bytes) -= storage->size;
  gpu_pool_give(storage->pool, &storage->block);
  free(storage->window);
  free(storage);
}

static Storage *take(Context *context, GpuPool *pool, MemoryKind kind, uint64_t size, Error *error) {
  if (size > context->device->max_allocation) {
    bool fills_device = !context->device->is_cpu && size > context->device->memory_bytes;
    error_set(error, fills_device ? ERROR_MEMORY : ERROR_LIMIT,
              "%" PRIu64 " bytes are more than %s holds in one allocation (%" PRIu64 ")", size,
              context->device->name, context->device->max_allocation);
    return NULL;
  }
  Storage *storage = calloc(1, sizeof *storage);
  if (!storage) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  if (!gpu_pool_take(pool, kind, size, &storage->block, error)) {
    free(storage);
    return NULL;
  }
  storage->pool = pool;
  storage->size = size;
  owned_adopt(context, &storage->owned, destroy);
  return storage;
}

static uint64_t dropped_bytes(const Context *context) {
  return context->held_bytes - context->used_bytes;
}

// A program that makes and drops vecs faster than the device uses them waits for their memory, and so takes
// only a small multiple of what it has had alive at once.
static bool hold_back(Context *context, MemoryKind kind, uint64_t size, Error *error) {
  context->peak_bytes =
      larger(dropped_bytes(context) > 0 ? context->peak_bytes : 0, context->used_bytes + size);
  if (dropped_bytes(context) == 0)
    return true;
  if (!context_poll(context, error))
    return false;
  // A kernel with a live atomic may be waiting for the host, which should then not wait for it.
  uint64_t wanted = gpu_may_await_host(context->gpu) ? UINT64_MAX : context->peak_bytes;
  uint64_t allowance = larger(LEAST_DROPPED_ALLOWANCE, smaller(wanted, context->device->memory_bytes / 16));
  while (size >= SMALLEST_HELD_BACK && !gpu_pool_has_room(&context->resources, kind, size)) {
    // The device starts on the first half of the allowance while the host records the second.
    if (dropped_bytes(context) <= allowance)
      return dropped_bytes(context) < allowance / 2 || gpu_submit(context->gpu, error);
    if (!context_settle(context, context->released.next->last_batch, WAIT_INTERRUPTIBLE, error))
      return false;
  }
  return true;
}

static Storage *take_for_resource(Context *context, MemoryKind kind, uint64_t size, Error *error) {
  if (!hold_back(context, kind, size, error))
    return NULL;
  uint64_t limit = context->resources.limit;
  if (size > limit - context->held_bytes) {
    error_set(error, ERROR_MEMORY,
              "cannot allocate %" PRIu64 " bytes: %" PRIu64 " are in use, and the memory limit is %" PRIu64
              "\n"
              "hint: free what you no longer need with :free(), or see enki.init{memory_limit = }",
              size, context->held_bytes, limit);
    return NULL;
  }
  Storage *storage = take(context, &context->resources, kind, size, error);
  if (storage) {
    storage->is_resource = true;
    storage->is_snapshot = kind == MEMORY_DOWNLOAD;
    context->used_bytes += size;
    context->held_bytes += size;
  }
  return storage;
}

Storage *storage_create(Context *context, uint64_t size, bool live, Error *error) {
  bool is_mapped = size <= LARGEST_MAPPED && context->device->features[FEATURE_LIVE_ATOMICS];
  return take_for_resource(context,
                           !is_mapped ? MEMORY_DEVICE
                           : live     ? MEMORY_LIVE
                                      : MEMORY_SMALL,
                           size, error);
}

Storage *storage_snapshot(Context *context, uint64_t size, Error *error) {
  return take_for_resource(context, MEMORY_DOWNLOAD, size, error);
}

Storage *storage_scratch(Context *context, MemoryKind kind, uint64_t size, Error *error) {
  if (context->scratch_bytes - context->ledger_bytes > MOST_UNFINISHED_SCRATCH &&
      !context_settle(context, gpu_last_batch(context->gpu), WAIT_INTERRUPTIBLE, error))
    return NULL;
  if (context->held_bytes + context->scratch_bytes + size > context->scratch.limit) {
    error_set(error, ERROR_MEMORY, "this call needs %" PRIu64 " bytes to work in, which are not to be had",
              size);
    return NULL;
  }
  Storage *storage = take(context, &context->scratch, kind, size, error);
  context->scratch_bytes += storage ? size : 0;
  return storage;
}

static void take_memory(Storage *to, const Storage *from) {
  to->block = from->block;
  to->size = from->size;
  to->history = from->history;
  to->window = from->window;
  to->owned.last_batch = from->owned.last_batch;
}

void storage_swap(Storage *a, Storage *b) {
  const Storage first = *a;
  take_memory(a, b);
  take_memory(b, &first);
}

void storage_release(Context *context, Storage *storage) {
  if (!storage)
    return;
  if (storage->is_resource && storage->owned.references == 1)
    context->used_bytes -= storage->size;
  context->has_new_orphans |= storage->readers && storage->owned.references == storage->reader_count + 1;
  owned_release(context, &storage->owned);
  // A large ledger is not kept once the data that needed it has gone.
  if (context->ledger_bytes > LEAST_DROPPED_ALLOWANCE && context->used_bytes < context->ledger_used_bytes / 2)
    context_drop_ledger(context);
}
