#include "gpu/internal.h"
#include "os/process.h"
#include "os/thread.h"

#include <stdlib.h>

// Changes only in a forked child, which has one thread. Cheaper to compare on every call than the process's
// id.
static unsigned fork_generation;
static Once fork_watch = NOT_YET;

static void note_fork(void) {
  fork_generation++;
}

static void watch_forks(void) {
  process_on_fork(NULL, NULL, note_fork);
}

// A call that fails leaves its handle undefined, so each is made in a local and kept only after this.
bool vulkan_ok(Gpu *gpu, VkResult result, const char *action, Error *error) {
  if (result >= 0)
    return true;
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY)
    return FAIL(error, ERROR_MEMORY, "out of host memory while %s", action);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_TOO_MANY_OBJECTS ||
      result == VK_ERROR_MEMORY_MAP_FAILED)
    return FAIL(error, ERROR_MEMORY, "out of device memory while %s", action);
  if (result == VK_ERROR_DEVICE_LOST && gpu) {
    gpu->lost = true;
    return gpu_usable(gpu, error);
  }
  return FAIL(error, ERROR_DEVICE, "the driver failed while %s (VkResult %d)", action, (int)result);
}

static bool create_layout(Gpu *gpu, Error *error) {
  VkPushConstantRange range = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                               .size = gpu->adapter.info.push_bytes};
  VkPipelineLayoutCreateInfo create = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &range};
  VkPipelineLayout layout;
  if (!vulkan_ok(gpu, vkCreatePipelineLayout(gpu->device, &create, NULL, &layout), "opening the device",
                 error))
    return false;
  gpu->layout = layout;
  return true;
}

// A driver may refuse swapchains on a display that is not its own, which must not stop the program computing.
static VkResult create_device(Adapter *adapter, bool has_surfaces, VkDevice *device) {
  adapter->has[EXTENSION_SWAPCHAIN] &= has_surfaces;
  VkResult result = adapter_open(adapter, device);
  bool may_be_refusal = result == VK_ERROR_INITIALIZATION_FAILED && adapter->has[EXTENSION_SWAPCHAIN];
  return may_be_refusal ? create_device(adapter, false, device) : result;
}

static bool open_device(Gpu *gpu, const char *wanted, Error *error) {
  VkDevice device;
  bool has_surfaces;
  if (!instance_create(&gpu->instance, &has_surfaces, error) ||
      !adapter_choose(gpu->instance, wanted, &gpu->adapter, error) ||
      !vulkan_ok(NULL, create_device(&gpu->adapter, has_surfaces, &device), "opening the device", error))
    return false;
  gpu->device = device;
  vkGetDeviceQueue(device, gpu->adapter.queue_family, 0, &gpu->queue);
  return create_layout(gpu, error) && stream_create(gpu, error) && probe_device(gpu, error);
}

Gpu *gpu_open(const char *wanted, Error *error) {
  run_once(&fork_watch, watch_forks);
  Gpu *gpu = calloc(1, sizeof *gpu);
  if (!gpu) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  gpu->fork_generation = fork_generation;
  launch_init(gpu);
  if (open_device(gpu, wanted, error))
    return gpu;
  gpu_close(gpu);
  return NULL;
}

void gpu_close(Gpu *gpu) {
  if (gpu->device) {
    gpu_wait_idle(gpu);
    pipelines_destroy_dropped(gpu);
    stream_destroy(gpu);
    vkDestroyPipelineLayout(gpu->device, gpu->layout, NULL);
    vkDestroyDevice(gpu->device, NULL);
  }
  vkDestroyInstance(gpu->instance, NULL);
  free(gpu);
}

const GpuInfo *gpu_info(const Gpu *gpu) {
  return &gpu->adapter.info;
}

bool gpu_is_inherited(const Gpu *gpu) {
  return gpu->fork_generation != fork_generation;
}

bool gpu_usable(const Gpu *gpu, Error *error) {
  if (gpu_is_inherited(gpu))
    return FAIL(error, ERROR_DEVICE,
                "the device belongs to the process that this one was forked from\n"
                "hint: fork before the first kernel or resource");
  if (gpu->lost)
    return FAIL(error, ERROR_DEVICE,
                "the device was lost, and its data with it\n"
                "hint: restart the program; a kernel that runs too long is the usual cause");
  return true;
}
