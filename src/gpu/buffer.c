#include "base/numbers.h"
#include "gpu/internal.h"

#include <stdlib.h>

// Every device's nonCoherentAtomSize divides this.
enum { REFRESH_GRAIN = 256 };

static VkResult take_memory(Gpu *gpu, MemoryKind kind, uint32_t type, uint64_t size, GpuSpan *span) {
  // Only then does NVIDIA's driver align the buffer to 2 MiB. Without it, scattered reads over more than 8
  // MiB take twice as long, as they would if they missed the cache of address translations.
  VkMemoryDedicatedAllocateInfo dedicated = {.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                             .buffer = span->buffer->handle};
  VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                         .pNext = &dedicated,
                                         .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = &addressed,
                                  .allocationSize = size,
                                  .memoryTypeIndex = type};
  VkDeviceMemory memory;
  VkResult result = vkAllocateMemory(gpu->device, &request, NULL, &memory);
  if (result < 0)
    return result;
  VkMemoryPropertyFlags flags = gpu->adapter.memory.memoryTypes[type].propertyFlags;
  void *host = NULL;
  if (memory_is_mapped(kind, flags))
    result = vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &host);
  if (result < 0) {
    vkFreeMemory(gpu->device, memory, NULL);
    return result;
  }
  span->host = host;
  span->buffer->memory = memory;
  span->buffer->size = size;
  span->buffer->is_stale = !(flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  return VK_SUCCESS;
}

static VkResult allocate(Gpu *gpu, MemoryKind kind, uint64_t size, GpuSpan *span) {
  VkBufferCreateInfo create = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkBuffer handle;
  VkResult result = vkCreateBuffer(gpu->device, &create, NULL, &handle);
  if (result < 0)
    return result;
  span->buffer->handle = handle;

  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu->device, handle, &needs);
  uint32_t types[VK_MAX_MEMORY_TYPES];
  uint32_t count = memory_choices(&gpu->adapter, kind, needs.memoryTypeBits, needs.size, types);
  result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  for (uint32_t i = 0; i < count && result < 0 && result != VK_ERROR_DEVICE_LOST; i++)
    result = take_memory(gpu, kind, types[i], needs.size, span);
  if (result >= 0)
    result = vkBindBufferMemory(gpu->device, handle, span->buffer->memory, 0);
  if (result < 0)
    return result;

  VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = handle};
  span->address = vkGetBufferDeviceAddress(gpu->device, &address);
  return VK_SUCCESS;
}

bool gpu_buffer_create(Gpu *gpu, MemoryKind kind, uint64_t size, GpuSpan *span, Error *error) {
  GpuSpan made = {.buffer = calloc(1, sizeof(GpuBuffer))};
  if (!made.buffer)
    return FAIL_HOST_MEMORY(error);
  if (!vulkan_ok(gpu, allocate(gpu, kind, size, &made), "allocating", error)) {
    gpu_buffer_destroy(gpu, made.buffer);
    return false;
  }
  *span = made;
  return true;
}

bool gpu_refresh(Gpu *gpu, GpuSpan span, uint64_t size, Error *error) {
  if (!span.buffer->is_stale)
    return true;
  uint64_t start = span.offset - span.offset % REFRESH_GRAIN;
  uint64_t end = smaller(round_up(span.offset + size, REFRESH_GRAIN), span.buffer->size);
  VkMappedMemoryRange range = {.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                               .memory = span.buffer->memory,
                               .offset = start,
                               .size = end - start};
  return vulkan_ok(gpu, vkInvalidateMappedMemoryRanges(gpu->device, 1, &range), "reading back", error);
}

void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer) {
  if (!buffer)
    return;
  progress_confirm(gpu);
  vkDestroyBuffer(gpu->device, buffer->handle, NULL);
  vkFreeMemory(gpu->device, buffer->memory, NULL);
  free(buffer);
}
