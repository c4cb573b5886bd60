// The posed memory: heaps that fill up, and mappings that are stale until they are invalidated.
#include "pose.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct Allocation {
  struct Allocation *next;
  VkDeviceMemory memory;
  VkMemoryType type;
  VkDeviceSize size;
  uint8_t *real, *cache; // of a mapping that is not coherent
} Allocation;

static Allocation *allocations;
static VkDeviceSize used[VK_MAX_MEMORY_HEAPS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Allocation **link_to(VkDeviceMemory memory) {
  Allocation **link = &allocations;
  while ((*link)->memory != memory)
    link = &(*link)->next;
  return link;
}

static Allocation *find(VkDeviceMemory memory) {
  pthread_mutex_lock(&lock);
  Allocation *found = *link_to(memory);
  pthread_mutex_unlock(&lock);
  return found;
}

static void get_memory(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *memory) {
  (void)physical;
  *memory = profile()->memory;
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkBuffer *buffer) {
  // Vulkan leaves this undefined, so a program cannot count on an error.
  if (info->size > profile()->max_buffer)
    abort();
  return REAL(vkCreateBuffer)(device, info, allocator, buffer);
}

static void get_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
  REAL(vkGetBufferMemoryRequirements)(device, buffer, needs);
  needs->memoryTypeBits = (1U << profile()->memory.memoryTypeCount) - 1;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *request,
                         const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
  VkMemoryType type = profile()->memory.memoryTypes[request->memoryTypeIndex];
  VkMemoryAllocateInfo real = *request;
  real.memoryTypeIndex = 0;
  Allocation *made = malloc(sizeof *made);
  pthread_mutex_lock(&lock);
  bool fits =
      used[type.heapIndex] + real.allocationSize <= profile()->memory.memoryHeaps[type.heapIndex].size;
  VkResult result =
      made && fits ? REAL(vkAllocateMemory)(device, &real, allocator, memory) : VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (made && result == VK_SUCCESS) {
    *made = (Allocation){.next = allocations, .memory = *memory, .type = type, .size = real.allocationSize};
    allocations = made;
    used[type.heapIndex] += made->size;
  } else {
    free(made);
  }
  pthread_mutex_unlock(&lock);
  return result;
}

static void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
  if (!memory)
    return;
  pthread_mutex_lock(&lock);
  Allocation **link = link_to(memory), *freed = *link;
  *link = freed->next;
  used[freed->type.heapIndex] -= freed->size;
  pthread_mutex_unlock(&lock);
  free(freed->cache);
  free(freed);
  REAL(vkFreeMemory)(device, memory, allocator);
}

static VkResult map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void **host) {
  Allocation *mapped = find(memory);
  VkResult result = REAL(vkMapMemory)(device, memory, offset, size, flags, host);
  if (result != VK_SUCCESS || mapped->type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
    return result;
  mapped->real = (uint8_t *)*host - offset;
  mapped->cache = calloc(1, mapped->size);
  if (!mapped->cache)
    return VK_ERROR_MEMORY_MAP_FAILED;
  *host = mapped->cache + offset;
  return VK_SUCCESS;
}

static VkResult invalidate(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
  (void)device;
  for (const VkMappedMemoryRange *range = ranges; range < ranges + count; range++) {
    const Allocation *mapped = find(range->memory);
    if (mapped->cache)
      memcpy(mapped->cache + range->offset, mapped->real + range->offset,
             range->size == VK_WHOLE_SIZE ? mapped->size - range->offset : range->size);
  }
  return VK_SUCCESS;
}

const Override ALLOCATING[] = {OVERRIDE(vkGetPhysicalDeviceMemoryProperties, get_memory),
                               OVERRIDE(vkCreateBuffer, create_buffer),
                               OVERRIDE(vkGetBufferMemoryRequirements, get_needs),
                               OVERRIDE(vkAllocateMemory, allocate),
                               OVERRIDE(vkFreeMemory, release),
                               OVERRIDE(vkMapMemory, map),
                               OVERRIDE(vkInvalidateMappedMemoryRanges, invalidate),
                               {NULL, NULL}};
