#include "gpu/internal.h"

#include <stdlib.h>

enum {
  LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
  VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
  CACHED = VISIBLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
};

// For each kind, the properties to prefer, then those that Vulkan guarantees.
static const VkMemoryPropertyFlags CHOICES[][2] = {
    [MEMORY_DEVICE] = {LOCAL | CACHED, LOCAL},
    [MEMORY_MAPPED] = {LOCAL | VISIBLE, VISIBLE},
    [MEMORY_HOST] = {CACHED, VISIBLE},
};

static VkResult allocate(Gpu *gpu, MemoryKind kind, uint64_t size, GpuSpan *span) {
  GpuBuffer *buffer = span->buffer;
  VkBufferCreateInfo create = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkResult result = vkCreateBuffer(gpu->device, &create, NULL, &buffer->handle);
  if (result < 0)
    return result;

  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
  VkMemoryPropertyFlags flags = CHOICES[kind][0];
  if (adapter_memory_type(&gpu->adapter, needs.memoryTypeBits, flags) < 0)
    flags = CHOICES[kind][1];
  VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                         .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo request = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = &addressed,
      .allocationSize = needs.size,
      .memoryTypeIndex = (uint32_t)adapter_memory_type(&gpu->adapter, needs.memoryTypeBits, flags)};
  VkDeviceMemory memory;
  result = vkAllocateMemory(gpu->device, &request, NULL, &memory);
  if (result < 0)
    return result;
  buffer->memory = memory;
  result = vkBindBufferMemory(gpu->device, buffer->handle, memory, 0);
  if (result < 0)
    return result;

  VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer->handle};
  span->address = vkGetBufferDeviceAddress(gpu->device, &address);
  return flags & VISIBLE ? vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&span->host)
                         : VK_SUCCESS;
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

void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer) {
  if (!buffer)
    return;
  vkDestroyBuffer(gpu->device, buffer->handle, NULL);
  vkFreeMemory(gpu->device, buffer->memory, NULL);
  free(buffer);
}
