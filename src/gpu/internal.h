// What the files of src/gpu share. Nothing outside the folder includes this.
#pragma once

#include "gpu/buffer.h"
#include "gpu/device.h"
#include "gpu/stream.h"

#include <stdatomic.h>
#include <vulkan/vulkan.h>

// A physical device, with the optional features that enki turns on for it.
typedef struct {
  VkPhysicalDevice handle;
  GpuInfo info;
  int rank; // the highest is the default device
  uint32_t queue_family;
  bool has_float_atomics;
  bool is_portability_subset;
  VkPhysicalDeviceMemoryProperties memory;
} Adapter;

typedef struct Batch Batch;

typedef struct {
  VkCommandPool pool;
  VkSemaphore timeline;
  Batch *open;
  Batch *spare;                    // a stack, so that the warmest command buffer is reused
  Batch *running[GPU_MAX_BATCHES]; // by batch number, modulo the size
  _Atomic uint64_t submitted;      // the exit handler reads it from any thread
  uint64_t completed;
  uint32_t unfinished_commands;
  bool (*interrupted)(void *);
  void *interrupted_data;
} Stream;

struct Gpu {
  VkInstance instance;
  Adapter adapter;
  VkDevice device;
  VkQueue queue;
  VkPipelineLayout layout;
  Stream stream;
  unsigned fork_generation;
  bool lost;
};

struct GpuBuffer {
  VkBuffer handle;
  VkDeviceMemory memory;
};

struct GpuPipeline {
  VkPipeline handle;
};

// Turns a failed result into an Error. `gpu` may be NULL; otherwise it remembers a lost device.
bool vulkan_ok(Gpu *gpu, VkResult result, const char *action, Error *error);

// Leaves `*instance` null when no driver is installed.
bool instance_create(VkInstance *instance, Error *error);
bool adapter_choose(VkInstance instance, const char *wanted, Adapter *chosen, Error *error);

// Returns false for a device that lacks what enki requires.
bool adapter_describe(VkPhysicalDevice handle, Adapter *adapter);
VkResult adapter_open(const Adapter *adapter, VkDevice *device);

// The first memory type among `allowed` that has all of `flags`, or -1.
int adapter_memory_type(const Adapter *adapter, uint32_t allowed, VkMemoryPropertyFlags flags);

GpuQuirks quirks_of(const VkPhysicalDeviceDriverProperties *driver);

bool stream_create(Gpu *gpu, Error *error);
void stream_destroy(Gpu *gpu);
