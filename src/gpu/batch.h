// A batch and its Vulkan objects, which are kept for the next batch when it has finished.
#pragma once

#include "gpu/internal.h"

// The later commands that a barrier holds back. Each reach takes in those before it, and costs more: the last
// adds 1.6 µs on NVIDIA, because an indirect dispatch reads its counts before any kernel starts.
typedef enum { REACH_KERNELS, REACH_TRANSFERS, REACH_INDIRECT } Reach;

// See gpu_put_off.
typedef struct {
  const GpuPipeline *pipeline; // NULL if there is none
  uint32_t push_size, groups;
  uint64_t bytes;
  uint64_t *ticks; // of a timestamp that is to follow it, or NULL
  uint8_t push[GPU_MAX_PUSH_BYTES];
} PutOff;

struct Batch {
  Batch *next;              // among the spare, or the unconfirmed
  VkCommandBuffer commands; // the last of `parts`
  double expected_seconds;  // of that part
  const GpuPipeline *bound;
  uint32_t command_count;
  Reach reach;          // of the last barrier: a command beyond it needs another
  bool wants_barrier;   // before the next command, which decides its reach
  bool has_transfers;   // since the last barrier
  bool writes_for_host; // see gpu_expose_to_host
  bool ended;           // but not submitted, because that failed
  bool is_damaged;      // a part could not be recorded
  bool is_quiet;        // no signal of the timeline marks its end, only `event`: see progress.c
  VkEvent event;        // made on first use
  PutOff put_off;
  Timestamps timestamps;
  double submitted_at;
  uint32_t part_count, parts_submitted;
  VkCommandBuffer parts[GPU_BATCH_COMMANDS]; // a spare batch keeps only the first
};

// Puts an empty batch in the stream's `ready`, unless one is there.
bool batch_make_ready(Gpu *gpu, Error *error);

// If the driver has no memory for another part, this one grows longer.
void batch_start_next_part(Gpu *gpu, Batch *batch);

// Records the setting of its event. Returns false, and records nothing, if the driver has no memory for that.
bool batch_end_with_event(Gpu *gpu, Batch *batch);

// The device no longer holds it.
void batch_recycle(Gpu *gpu, Batch *batch);

// The device is idle.
void batch_destroy_all(Gpu *gpu);
