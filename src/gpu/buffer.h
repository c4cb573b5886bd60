// One Vulkan buffer with its own memory. Slow to make (about 150 µs), so pool.h shares them out.
#pragma once

#include "gpu/device.h"

typedef enum {
  MEMORY_DEVICE, // fastest for kernels; mapped only where the host reads it at full speed too
  MEMORY_MAPPED, // always mapped, and on the device where it can be: for a few words that both sides use
  MEMORY_HOST,   // always mapped and cached: for staging
} MemoryKind;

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

// The contents start undefined.
bool gpu_buffer_create(Gpu *gpu, MemoryKind kind, uint64_t size, GpuSpan *span, Error *error);

// No unfinished work may use it. NULL is ignored.
void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer);
