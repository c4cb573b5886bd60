// Blocks of device memory. Each is one slot of a slab: a buffer cut into slots of one size class.
#pragma once

#include "gpu/buffer.h"

typedef struct Slab Slab;

typedef struct {
  Gpu *gpu;
  Slab *with_room[64]; // by the logarithm of the slot size
  Slab *oldest_idle, *newest_idle;
  uint64_t reserved; // bytes held from the driver
  uint64_t taken;    // those in blocks that are in use
  uint64_t idle;     // those in slabs with no block in use, kept for reuse
  uint64_t most_idle;
  uint64_t limit; // idle slabs are given back rather than let `reserved` pass this
} GpuPool;

typedef struct {
  GpuSpan span; // aligned to 64 bytes
  Slab *slab;
} GpuBlock;

// Whether a block can be had without going to the driver.
bool gpu_pool_has_room(const GpuPool *pool, MemoryKind kind, uint64_t size);

// The contents start undefined.
bool gpu_pool_take(GpuPool *pool, MemoryKind kind, uint64_t size, GpuBlock *block, Error *error);

// No unfinished work may use the block.
void gpu_pool_give(GpuPool *pool, const GpuBlock *block);

// Gives every idle slab back to the driver.
void gpu_pool_trim(GpuPool *pool);
