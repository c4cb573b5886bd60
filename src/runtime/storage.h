// A block of device memory, shared by a resource and its views.
#pragma once

#include "runtime/context.h"

typedef struct {
  uint64_t start, end;
} Range;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ACCUMULATE, ACCESS_KINDS } AccessKind;

// What commands have done to a storage since the last barrier: see hazard.h.
typedef struct {
  uint64_t epoch;
  Range touched[ACCESS_KINDS];
  uint64_t operation; // of the accumulating accesses
} History;

typedef struct ReadWindow ReadWindow;
typedef struct Link Link;

struct Storage {
  Owned owned;
  GpuPool *pool;
  GpuBlock block;
  uint64_t size;
  bool is_resource; // counted against the memory limit
  bool is_snapshot; // see snapshot.h
  History history;
  ReadWindow *window; // see transfer.c
  Link *readers;      // the inputs of pending vecs: see link.h
  uint32_t reader_count;
};

// For a resource. The contents start undefined. `live` memory is mapped if the device has live atomics.
Storage *storage_create(Context *context, uint64_t size, bool live, Error *error);

// The same in the host's memory, for the host to read.
Storage *storage_snapshot(Context *context, uint64_t size, Error *error);

// For enki's own use. Waits if much of it is still in use.
Storage *storage_scratch(Context *context, MemoryKind kind, uint64_t size, Error *error);

// Exchanges the memory of two storages of resources, so that all that refer to one follow it to the other's.
void storage_swap(Storage *a, Storage *b);

// Drops one reference. NULL is ignored.
void storage_release(Context *context, Storage *storage);

static inline GpuSpan storage_at(const Storage *storage, uint64_t offset) {
  return span_at(storage->block.span, offset);
}
