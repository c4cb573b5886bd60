// One Vulkan buffer with its own memory. Slow to make (about 150 µs), so pool.h shares them out.
#pragma once

#include "gpu/device.h"

typedef enum {
  MEMORY_DEVICE,   // fastest for kernels; mapped only where the host reads it at full speed too
  MEMORY_SMALL,    // the same, but mapped wherever it can be: that spares a few words their copy
  MEMORY_LIVE,     // always mapped and on the device, so that a running kernel sees the host's stores
  MEMORY_MAPPED,   // always mapped, and on the device where it can be: for records that both sides use
  MEMORY_HOST,     // always mapped, and on the host: it writes there, and reads without gpu_refresh
  MEMORY_DOWNLOAD, // always mapped, and cached where it can be: for the host to read, after gpu_refresh
} MemoryKind;

// GpuInfo's max_allocation is a multiple of this, so a size may be rounded up to it.
enum { GPU_BUFFER_GRAIN = 2 << 20 };

typedef struct GpuBuffer GpuBuffer;

// A place in a buffer.
typedef struct {
  GpuBuffer *buffer;
  uint64_t offset;
  uint64_t address; // as a kernel sees it
  uint8_t *host;    // NULL if it is not mapped
} GpuSpan;

static inline GpuSpan span_at(GpuSpan span, uint64_t offset) {
  return (GpuSpan){span.buffer, span.offset + offset, span.address + offset,
                   span.host ? span.host + offset : span.host};
}

// Tries each type of memory that suits the kind, until one has room. The contents start undefined.
bool gpu_buffer_create(Gpu *gpu, MemoryKind kind, uint64_t size, GpuSpan *span, Error *error);

// Lets the host read what finished work wrote to these bytes.
bool gpu_refresh(Gpu *gpu, GpuSpan span, uint64_t size, Error *error);

// No unfinished work may use it. NULL is ignored.
void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer);
