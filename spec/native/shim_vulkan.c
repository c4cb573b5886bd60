// The Vulkan side of the shim: functions that stand in front of the loader's.
#include "hide.h"
#include "shim.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan.h>

Shim shim;

// enki submits held work from a thread of its own.
static pthread_mutex_t counting = PTHREAD_MUTEX_INITIALIZER;
static uint64_t last_counter_value;
static uint32_t described_devices;
static VkDevice open_device;
static VkPhysicalDevice open_physical;

#define REAL(name) ((PFN_##name)find_real(#name))

static void count(const char *name) {
  pthread_mutex_lock(&counting);
  int i = 0;
  while (shim.calls[i].name && strcmp(shim.calls[i].name, name) != 0)
    i++;
  shim.calls[i].name = name;
  shim.calls[i].count++;
  pthread_mutex_unlock(&counting);
}

static bool is_due(const char *name) {
  if ((shim.failing_only[0] && strcmp(shim.failing_only, name) != 0) || --shim.calls_to_failure > 0)
    return false;
  shim.failed = shim.failed ? shim.failed : name;
  shim.failure = shim.failure == FAIL_ALWAYS ? FAIL_ALWAYS : FAIL_NEVER;
  return true;
}

static bool runs_out(const char *name) {
  count(name);
  if (shim.spares_recording && strcmp(name, "vkEndCommandBuffer") == 0)
    return false;
  return (shim.failure == FAIL_ONCE || shim.failure == FAIL_ALWAYS) && is_due(name);
}

static bool is_lost(const char *name) {
  if (shim.failure == FAIL_LOSE && is_due(name)) {
    // A device that is really lost runs nothing more.
    REAL(vkDeviceWaitIdle)(open_device);
    shim.lost = true;
  }
  return shim.lost;
}

static bool is_answered(const char *name) {
  if (shim.answers_left == 0 || strcmp(shim.answering, name) != 0)
    return false;
  shim.answers_left--;
  return true;
}

static void count_extensions(const char *const *names, uint32_t name_count) {
  for (uint32_t i = 0; i < name_count; i++)
    if (strstr(names[i], "surface") || strstr(names[i], "swapchain"))
      count("extensions for windows");
}

// Vulkan leaves the handle undefined, and using this one would crash.
static VkResult not_created(void *handle, VkResult result) {
  memset(handle, 0x5a, sizeof(uint64_t));
  return result;
}

static VkResult created(VkResult result) {
  shim.live_objects += result == VK_SUCCESS;
  return result;
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define CAN_RUN_OUT(name, parameters, arguments)                                                             \
  VkResult name parameters {                                                                                 \
    return runs_out(#name) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : REAL(name) arguments;                           \
  }

#define DESTROYS(name, Handle)                                                                               \
  void name(VkDevice device, Handle handle, const VkAllocationCallbacks *allocator) {                        \
    count(#name);                                                                                            \
    shim.live_objects -= handle != VK_NULL_HANDLE;                                                           \
    REAL(name)(device, handle, allocator);                                                                   \
  }

#define OBJECT(create, destroy, Info, Handle)                                                                \
  VkResult create(VkDevice device, const Info *info, const VkAllocationCallbacks *allocator, Handle *made) { \
    return runs_out(#create) ? not_created(made, VK_ERROR_OUT_OF_DEVICE_MEMORY)                              \
                             : created(REAL(create)(device, info, allocator, made));                         \
  }                                                                                                          \
  DESTROYS(destroy, Handle)

static void note(ShimCommand command) {
  count(command.name);
  if (shim.command_count < SHIM_MOST_COMMANDS)
    shim.commands[shim.command_count++] = command;
}

#define COMMAND(function, parameters, arguments)                                                             \
  void function parameters {                                                                                 \
    note((ShimCommand){.name = #function});                                                                  \
    REAL(function) arguments;                                                                                \
  }

// clang-format off
OBJECT(vkCreateBuffer, vkDestroyBuffer, VkBufferCreateInfo, VkBuffer)
OBJECT(vkCreateCommandPool, vkDestroyCommandPool, VkCommandPoolCreateInfo, VkCommandPool)
OBJECT(vkCreateEvent, vkDestroyEvent, VkEventCreateInfo, VkEvent)
OBJECT(vkCreateFence, vkDestroyFence, VkFenceCreateInfo, VkFence)
OBJECT(vkCreatePipelineLayout, vkDestroyPipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout)
OBJECT(vkCreateQueryPool, vkDestroyQueryPool, VkQueryPoolCreateInfo, VkQueryPool)
OBJECT(vkCreateSemaphore, vkDestroySemaphore, VkSemaphoreCreateInfo, VkSemaphore)
OBJECT(vkCreateShaderModule, vkDestroyShaderModule, VkShaderModuleCreateInfo, VkShaderModule)
OBJECT(vkCreateSwapchainKHR, vkDestroySwapchainKHR, VkSwapchainCreateInfoKHR, VkSwapchainKHR)
DESTROYS(vkDestroyPipeline, VkPipeline)
DESTROYS(vkFreeMemory, VkDeviceMemory)

CAN_RUN_OUT(vkAllocateCommandBuffers,
            (VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *made), (device, info, made))
CAN_RUN_OUT(vkBeginCommandBuffer, (VkCommandBuffer commands, const VkCommandBufferBeginInfo *info), (commands, info))
CAN_RUN_OUT(vkResetEvent, (VkDevice device, VkEvent event), (device, event))
CAN_RUN_OUT(vkEndCommandBuffer, (VkCommandBuffer commands), (commands))
CAN_RUN_OUT(vkBindBufferMemory, (VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset),
            (device, buffer, memory, offset))
CAN_RUN_OUT(vkMapMemory,
            (VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags,
             void **host), (device, memory, offset, size, flags, host))

COMMAND(vkCmdDispatch, (VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z), (commands, x, y, z))
COMMAND(vkCmdDispatchIndirect, (VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset),
        (commands, buffer, offset))
COMMAND(vkCmdFillBuffer,
        (VkCommandBuffer commands, VkBuffer to, VkDeviceSize offset, VkDeviceSize size, uint32_t word),
        (commands, to, offset, size, word))
COMMAND(vkCmdUpdateBuffer,
        (VkCommandBuffer commands, VkBuffer to, VkDeviceSize offset, VkDeviceSize size, const void *bytes),
        (commands, to, offset, size, bytes))
COMMAND(vkCmdCopyBuffer,
        (VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t region_count, const VkBufferCopy *regions),
        (commands, from, to, region_count, regions))
// clang-format on

void vkCmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                          VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                          uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images) {
  if (memory_count > 0)
    note((ShimCommand){__func__, from, to, memory->srcAccessMask, memory->dstAccessMask});
  PFN_vkCmdPipelineBarrier real = REAL(vkCmdPipelineBarrier);
  real(commands, from, to, flags, memory_count, memory, buffer_count, buffers, image_count, images);
}

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t info_count,
                                  const VkComputePipelineCreateInfo *infos,
                                  const VkAllocationCallbacks *allocator, VkPipeline *made) {
  if (runs_out(__func__))
    return not_created(made, VK_ERROR_OUT_OF_DEVICE_MEMORY);
  return created(REAL(vkCreateComputePipelines)(device, cache, info_count, infos, allocator, made));
}

static bool is_behind_the_bar(uint32_t type) {
  const VkMemoryPropertyFlags both =
      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  REAL(vkGetPhysicalDeviceMemoryProperties)(open_physical, &memory);
  return (memory.memoryTypes[type].propertyFlags & both) == both;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *request,
                          const VkAllocationCallbacks *allocator, VkDeviceMemory *made) {
  if (runs_out(__func__) || (shim.is_bar_full && is_behind_the_bar(request->memoryTypeIndex)))
    return not_created(made, VK_ERROR_OUT_OF_DEVICE_MEMORY);
  return created(REAL(vkAllocateMemory)(device, request, allocator, made));
}

static bool opts_into_portability(const VkInstanceCreateInfo *info) {
  for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
    if (strcmp(info->ppEnabledExtensionNames[i], VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME) == 0)
      return info->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  return false;
}

VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                          VkInstance *made) {
  if (runs_out(__func__))
    return not_created(made, VK_ERROR_OUT_OF_HOST_MEMORY);
  if (shim.is_portability_driver && !opts_into_portability(info))
    return VK_ERROR_INCOMPATIBLE_DRIVER;
  count_extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount);
  return created(REAL(vkCreateInstance)(info, allocator, made));
}

void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
  shim.live_objects -= instance != VK_NULL_HANDLE;
  REAL(vkDestroyInstance)(instance, allocator);
}

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDevice *made) {
  if (runs_out(__func__))
    return not_created(made, VK_ERROR_OUT_OF_HOST_MEMORY);
  if (is_answered(__func__))
    return not_created(made, shim.answer);
  count_extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount);
  VkResult result = created(REAL(vkCreateDevice)(physical, info, allocator, made));
  open_device = *made;
  open_physical = physical;
  last_counter_value = 0;
  return result;
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
  shim.live_objects -= device != VK_NULL_HANDLE;
  shim.lost = false;
  REAL(vkDestroyDevice)(device, allocator);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t submit_count, const VkSubmitInfo *submits, VkFence fence) {
  if (runs_out(__func__))
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (submits->signalSemaphoreCount > 0)
    count("signals");
  if (submits->commandBufferCount > 0)
    count("submissions of work");
  return is_lost(__func__) ? VK_ERROR_DEVICE_LOST : REAL(vkQueueSubmit)(queue, submit_count, submits, fence);
}

// Polls are too many, and too uneven in number, to take turns at failing.
VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
  count(__func__);
  if (shim.lost || (shim.failing_only[0] && is_lost(__func__)))
    return VK_ERROR_DEVICE_LOST;
  VkResult result = shim.stalled_sleeps > 0
                        ? VK_SUCCESS
                        : REAL(vkGetSemaphoreCounterValue)(device, semaphore, &last_counter_value);
  *value = last_counter_value;
  return result;
}

VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
  if (shim.lost || (shim.failing_only[0] && is_lost(__func__)))
    return VK_ERROR_DEVICE_LOST;
  return shim.stalled_sleeps > 0 ? VK_EVENT_RESET : REAL(vkGetEventStatus)(device, event);
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *wait, uint64_t nanoseconds) {
  count(__func__);
  if (shim.lost || (shim.failing_only[0] && is_lost(__func__)))
    return VK_ERROR_DEVICE_LOST;
  if (shim.stalled_sleeps == 0 || nanoseconds == UINT64_MAX)
    return REAL(vkWaitSemaphores)(device, wait, nanoseconds);
  shim.stalled_sleeps--;
  shim.skipped_seconds += 3600;
  if (shim.interrupts)
    press_control_c();
  shim.interrupts = false;
  return VK_TIMEOUT;
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t nanoseconds,
                               VkSemaphore semaphore, VkFence fence, uint32_t *index) {
  return is_answered(__func__)
             ? shim.answer
             : REAL(vkAcquireNextImageKHR)(device, swapchain, nanoseconds, semaphore, fence, index);
}

VkResult vkWaitForFences(VkDevice device, uint32_t fence_count, const VkFence *fences, VkBool32 all,
                         uint64_t nanoseconds) {
  return is_answered(__func__) ? shim.answer
                               : REAL(vkWaitForFences)(device, fence_count, fences, all, nanoseconds);
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
  count(__func__);
  return is_answered(__func__) ? shim.answer : REAL(vkQueuePresentKHR)(queue, info);
}

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *device_count, VkPhysicalDevice *devices) {
  if (runs_out(__func__))
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkResult result = REAL(vkEnumeratePhysicalDevices)(instance, device_count, devices);
  if (shim.device_count == 0 || result < 0)
    return result;
  *device_count = shim.device_count;
  for (uint32_t i = 1; devices && i < shim.device_count; i++)
    devices[i] = devices[0];
  described_devices = 0;
  return result;
}

// The listed devices have one handle, so they are told apart by the order in which they are asked about.
void vkGetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties) {
  REAL(vkGetPhysicalDeviceProperties)(physical, properties);
  if (shim.device_count == 0)
    return;
  uint32_t index = described_devices++ % shim.device_count;
  properties->deviceType = (VkPhysicalDeviceType)shim.device_types[index];
  snprintf(properties->deviceName, sizeof properties->deviceName, "Listed Device %c", 'A' + index);
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features) {
  REAL(vkGetPhysicalDeviceFeatures2)(physical, features);
  hide_feature(features, shim.hidden_feature);
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties) {
  REAL(vkGetPhysicalDeviceProperties2)(physical, properties);
  for (VkBaseOutStructure *part = properties->pNext; part; part = part->pNext) {
    if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES &&
        strcmp(shim.hidden_feature, "shaderSignedZeroInfNanPreserveFloat32") == 0)
      ((VkPhysicalDeviceFloatControlsProperties *)part)->shaderSignedZeroInfNanPreserveFloat32 = VK_FALSE;
    if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES &&
        strcmp(shim.hidden_feature, "subgroupSupportedOperations") == 0)
      ((VkPhysicalDeviceVulkan11Properties *)part)->subgroupSupportedOperations =
          VK_SUBGROUP_FEATURE_BASIC_BIT;
  }
}
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
