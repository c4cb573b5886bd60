// What the files of src/gpu share. Nothing outside the folder includes this.
#pragma once

#include "gpu/buffer.h"
#include "gpu/device.h"
#include "gpu/forecast.h"
#include "gpu/spirv.h"
#include "gpu/stream.h"
#include "os/courier.h"

#include <stdatomic.h>
#include <vulkan/vulkan.h>

// The optional extensions. enki turns on those before EXTENSION_MAINTENANCE_4, and only reads the others.
typedef enum {
  EXTENSION_FLOAT_ATOMICS,
  EXTENSION_SUBGROUP_SIZES,
  EXTENSION_PORTABILITY,
  EXTENSION_SWAPCHAIN,
  EXTENSION_MAINTENANCE_4,
  EXTENSION_NVIDIA_COUNTS,
  EXTENSION_AMD_COUNTS,
  EXTENSION_COUNT,
} Extension;

// A physical device, with the optional features that enki turns on for it.
typedef struct {
  VkPhysicalDevice handle;
  GpuInfo info;
  int rank; // the highest is the default device
  uint32_t queue_family;
  uint32_t timestamp_bits;
  uint32_t asked_lanes;        // the size of subgroup that pipelines ask for
  bool fills_subgroups;        // they can ask for full ones
  bool requires_subgroup_size; // they must name the size, because the driver has several
  FloatModes float_modes;
  bool has_costly_signals; // of a semaphore or a fence
  bool has[EXTENSION_COUNT];
  VkPhysicalDeviceMemoryProperties memory;
} Adapter;

// Enough that a profile, with two for each command, cuts no batch short.
enum {
  TIMESTAMPS_RESET_TOGETHER = 64,
  BATCH_TIMESTAMPS = 2 * GPU_BATCH_COMMANDS + TIMESTAMPS_RESET_TOGETHER
};

// The timestamps of one batch.
typedef struct {
  VkQueryPool queries; // made on first use
  uint32_t count;
  uint64_t *targets[BATCH_TIMESTAMPS];
} Timestamps;

// The latest timestamp, widened to 64 bits, and the host's time when its batch was submitted.
typedef struct {
  uint64_t ticks;
  double submitted_at;
} DeviceClock;

typedef struct Batch Batch;

typedef struct {
  VkCommandPool pool;
  VkSemaphore timeline;
  Batch *open;
  Batch *ready;                    // begun and empty, to be opened next
  Batch *spare;                    // a stack
  Batch *unconfirmed;              // those completed that only their events vouch for: see progress.c
  Batch *running[GPU_MAX_BATCHES]; // by batch number, modulo the size
  uint64_t opened, submitted, completed;
  bool is_held; // the open batch was offered to the courier, which may since have submitted it: see launch.c
  Courier courier;
  uint64_t last_awaiting_host;
  // The exit handler reads these two from any thread.
  _Atomic uint64_t last_signal; // submitted
  _Atomic(VkEvent) last_event;  // of the last batch submitted, if that ends with one
  // Since a batch last ended with a signal.
  uint32_t quiet_commands;
  double quiet_seconds;
  uint32_t unfinished_commands;
  DeviceClock clock;
  Forecast forecast;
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
  GpuPipeline *dropped; // and yet to be destroyed
  unsigned fork_generation;
  _Atomic bool lost; // the courier may find that out
};

struct GpuBuffer {
  VkBuffer handle;
  VkDeviceMemory memory;
  uint64_t size;
  bool is_stale; // its mapping shows the device's writes only once it has been invalidated
};

struct GpuPipeline {
  VkPipeline handle;
  GpuPipeline *next_dropped;
};

// Turns a failed result into an Error. `gpu` may be NULL; otherwise it remembers a lost device.
bool vulkan_ok(Gpu *gpu, VkResult result, const char *action, Error *error);

// Leaves `*instance` null when no driver is installed. It has surfaces only if the process has a display.
bool instance_create(VkInstance *instance, bool *has_surfaces, Error *error);
bool adapter_choose(VkInstance instance, const char *wanted, Adapter *chosen, Error *error);

// Returns false for a device that lacks what enki requires.
bool adapter_describe(VkPhysicalDevice handle, Adapter *adapter);
VkResult adapter_open(const Adapter *adapter, VkDevice *device);

// Fills in the adapter's heaps and what follows from them. `largest` is the driver's bound on one buffer.
void memory_describe(Adapter *adapter, uint64_t largest);

// The memory types for a buffer, among `allowed`, in the order to try them. Returns how many there are.
uint32_t memory_choices(const Adapter *adapter, MemoryKind kind, uint32_t allowed, uint64_t size,
                        uint32_t types[VK_MAX_MEMORY_TYPES]);

// Whether a buffer of this kind gets a mapping, in memory of this type.
bool memory_is_mapped(MemoryKind kind, VkMemoryPropertyFlags flags);

GpuQuirks quirks_of(const VkPhysicalDeviceProperties *device, const VkPhysicalDeviceDriverProperties *driver);

// Runs a small kernel on a device that has just opened, and corrects its description by what happens.
bool probe_device(Gpu *gpu, Error *error);

bool timestamps_record(Gpu *gpu, Timestamps *timestamps, VkCommandBuffer commands, uint64_t *ticks,
                       Error *error);
// Their batch has finished.
bool timestamps_read(Gpu *gpu, const Timestamps *timestamps, double submitted_at, Error *error);

void pipelines_destroy_dropped(Gpu *gpu);

bool stream_create(Gpu *gpu, Error *error);
void stream_destroy(Gpu *gpu);

// `commands` may be null, and `signal`, the value for the timeline, 0 for none.
VkResult stream_submit(Gpu *gpu, VkCommandBuffer commands, uint64_t signal);

// gpu_submit, for a caller that has the stream to itself.
bool stream_submit_open(Gpu *gpu, Error *error);

void stream_record_put_off(Gpu *gpu);

// Counts a transfer, and returns where the caller is to record it.
VkCommandBuffer stream_start_transfer(Gpu *gpu);

void launch_init(Gpu *gpu);

// Submits the open batch if it is held.
void launch_held(Gpu *gpu);

// gpu_poll, for a caller that has the stream to itself.
bool progress_poll(Gpu *gpu, Error *error);

// Whether the open batch is expected to end soon, whatever the host does.
bool progress_is_brief(const Stream *stream);

// Chooses how the open batch will show that it has finished. Its last barrier has been recorded.
void progress_end_batch(Gpu *gpu);

// Readies the queue for the open batch, which has been ended.
VkResult progress_precede_batch(Gpu *gpu);

// Lets what completed batches used be destroyed. May wait, but only for batches expected to be brief.
void progress_confirm(Gpu *gpu);
