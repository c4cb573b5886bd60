// Preloaded, this makes lavapipe's one kind of memory look like a discrete GPU's three. Device memory is then
// not mapped, so the specs reach the staged transfers without a GPU.
#include <dlfcn.h>
#include <vulkan/vulkan.h>

enum {
  LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
  VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
  TYPE_COUNT = 3,
};

#define REAL(name) ((PFN_##name)dlsym(dlopen("libvulkan.so.1", RTLD_NOW), #name))

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory) {
  static const VkMemoryPropertyFlags TYPES[TYPE_COUNT] = {LOCAL, VISIBLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                                                          LOCAL | VISIBLE};
  REAL(vkGetPhysicalDeviceMemoryProperties)(device, memory);
  memory->memoryTypeCount = TYPE_COUNT;
  for (int i = 0; i < TYPE_COUNT; i++)
    memory->memoryTypes[i] = (VkMemoryType){.propertyFlags = TYPES[i]};
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
  REAL(vkGetBufferMemoryRequirements)(device, buffer, needs);
  needs->memoryTypeBits = (1U << TYPE_COUNT) - 1;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *request,
                          const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory) {
  VkMemoryAllocateInfo real = *request;
  real.memoryTypeIndex = 0;
  return REAL(vkAllocateMemory)(device, &real, callbacks, memory);
}
