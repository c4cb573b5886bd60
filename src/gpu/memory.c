// Which of a device's memory types and heaps serve each kind of buffer.
#include "base/numbers.h"
#include "gpu/internal.h"
#include "os/machine.h"

enum {
  LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
  VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
  COHERENT = VISIBLE | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
  CACHED = VISIBLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
  // Types with any other property are for images, or need a feature that enki leaves off.
  ORDINARY = LOCAL | COHERENT | CACHED,
  // Whatever is as near to the device as its own: on an integrated GPU, all memory. A discrete one would
  // run kernels across the bus, tens of times slower, where the program would rather hear that it is full.
  NEAR = 1 << 30,
};

// For each kind, the properties to look for, best first. The first `mapped` of them get a mapping.
static const struct {
  VkMemoryPropertyFlags wanted[4];
  uint32_t mapped;
} KINDS[] = {
    [MEMORY_DEVICE] = {{LOCAL | COHERENT | CACHED, LOCAL, NEAR}, 1},
    [MEMORY_SMALL] = {{LOCAL | COHERENT, LOCAL, NEAR}, 1},
    [MEMORY_LIVE] = {{LOCAL | COHERENT}, 1},
    [MEMORY_MAPPED] = {{LOCAL | COHERENT, COHERENT}, 2},
    [MEMORY_HOST] = {{COHERENT | CACHED, COHERENT}, 2},
    [MEMORY_DOWNLOAD] = {{COHERENT | CACHED, CACHED, COHERENT}, 3},
};

static const VkMemoryHeap *heap_of(const Adapter *adapter, uint32_t type) {
  return &adapter->memory.memoryHeaps[adapter->memory.memoryTypes[type].heapIndex];
}

uint32_t memory_choices(const Adapter *adapter, MemoryKind kind, uint32_t allowed, uint64_t size,
                        uint32_t types[VK_MAX_MEMORY_TYPES]) {
  uint32_t count = 0;
  for (size_t rank = 0; rank < COUNT_OF(KINDS[kind].wanted) && KINDS[kind].wanted[rank]; rank++) {
    VkMemoryPropertyFlags wanted = KINDS[kind].wanted[rank];
    if (wanted == NEAR)
      wanted = adapter->info.is_discrete ? LOCAL : 0;
    for (uint32_t type = 0; type < adapter->memory.memoryTypeCount; type++) {
      VkMemoryPropertyFlags flags = adapter->memory.memoryTypes[type].propertyFlags;
      if ((allowed >> type & 1) && (flags & wanted) == wanted && !(flags & ~ORDINARY) &&
          size <= heap_of(adapter, type)->size) {
        types[count++] = type;
        allowed &= ~(1U << type);
      }
    }
  }
  return count;
}

bool memory_is_mapped(MemoryKind kind, VkMemoryPropertyFlags flags) {
  for (uint32_t rank = 0; rank < KINDS[kind].mapped; rank++)
    if ((flags & KINDS[kind].wanted[rank]) == KINDS[kind].wanted[rank])
      return true;
  return false;
}

void memory_describe(Adapter *adapter, uint64_t largest) {
  GpuInfo *info = &adapter->info;
  vkGetPhysicalDeviceMemoryProperties(adapter->handle, &adapter->memory);
  uint32_t types[VK_MAX_MEMORY_TYPES], count = memory_choices(adapter, MEMORY_DEVICE, UINT32_MAX, 0, types);
  uint64_t total = 0, largest_heap = 0;
  for (uint32_t i = 0, counted = 0; i < count; i++) {
    uint32_t heap = 1U << adapter->memory.memoryTypes[types[i]].heapIndex;
    total += counted & heap ? 0 : heap_of(adapter, types[i])->size;
    counted |= heap;
    largest_heap = larger(largest_heap, heap_of(adapter, types[i])->size);
  }
  info->max_allocation = smaller(largest, largest_heap) / GPU_BUFFER_GRAIN * GPU_BUFFER_GRAIN;
  // A CPU driver's heap size bounds one allocation, not their sum.
  info->memory_bytes = info->is_cpu ? machine_memory_bytes() : total;
  // A GPU's running kernel sees a host store only in its own memory, and updates from both sides get lost.
  info->features[FEATURE_LIVE_ATOMICS] = memory_choices(adapter, MEMORY_LIVE, UINT32_MAX, 0, types) > 0;
  info->features[FEATURE_SHARED_ATOMICS] = info->is_cpu;
}
