#include "base/clock.h"
#include "base/numbers.h"
#include "gpu/internal.h"

#include <math.h>
#include <stdlib.h>

// Sleeping adds about 30 µs to a round trip, so a wait polls first. A CPU device needs the core itself.
static const double GPU_POLL_SECONDS = 500e-6, CPU_POLL_SECONDS = 20e-6;
// How long Ctrl-C can go unnoticed.
static const double SLEEP_SECONDS = 0.05;

// What a GPU's memory moves in a second at least, for each thread that the GPU holds.
static const double BYTES_PER_THREAD = 1e6;

// The later commands that a barrier holds back. Each reach takes in those before it, and costs more: the last
// adds 1.6 µs on NVIDIA, because an indirect dispatch reads its counts before any kernel starts.
typedef enum { REACH_KERNELS, REACH_TRANSFERS, REACH_INDIRECT } Reach;

struct Batch {
  Batch *next_spare;
  VkCommandBuffer commands; // the last of `parts`
  double expected_seconds;  // of that part
  const GpuPipeline *bound;
  uint32_t command_count;
  Reach reach;        // of the last barrier: a command beyond it needs another
  bool wants_barrier; // before the next command, which decides its reach
  bool has_transfers; // since the last barrier
  bool ended;         // but not submitted, because that failed
  bool is_damaged;    // a part could not be recorded
  Timestamps timestamps;
  double submitted_at;
  uint32_t part_count, parts_submitted;
  VkCommandBuffer parts[GPU_BATCH_COMMANDS]; // a spare batch keeps only the first
};

bool stream_create(Gpu *gpu, Error *error) {
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                  .queueFamilyIndex = gpu->adapter.queue_family};
  VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                    .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  VkCommandPool commands;
  VkSemaphore timeline;
  if (!vulkan_ok(gpu, vkCreateCommandPool(gpu->device, &pool, NULL, &commands), "opening the device", error))
    return false;
  gpu->stream.pool = commands;
  if (!vulkan_ok(gpu, vkCreateSemaphore(gpu->device, &semaphore, NULL, &timeline), "opening the device",
                 error))
    return false;
  gpu->stream.timeline = timeline;
  return true;
}

static void keep_spare(Stream *stream, Batch *batch) {
  batch->next_spare = stream->spare;
  stream->spare = batch;
}

void stream_destroy(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  while (stream->completed < stream->submitted)
    keep_spare(stream, stream->running[++stream->completed % GPU_MAX_BATCHES]);
  if (stream->open)
    keep_spare(stream, stream->open);
  if (stream->ready)
    keep_spare(stream, stream->ready);
  for (Batch *batch = stream->spare, *next; batch; batch = next) {
    next = batch->next_spare;
    vkDestroyQueryPool(gpu->device, batch->timestamps.queries, NULL);
    free(batch);
  }
  vkDestroyCommandPool(gpu->device, stream->pool, NULL);
  vkDestroySemaphore(gpu->device, stream->timeline, NULL);
}

static VkResult allocate_commands(const Gpu *gpu, VkCommandBuffer *commands) {
  VkCommandBufferAllocateInfo allocate = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = gpu->stream.pool,
                                          .commandBufferCount = 1};
  return vkAllocateCommandBuffers(gpu->device, &allocate, commands);
}

// The next of `parts` has been allocated.
static VkResult begin_part(Batch *batch) {
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                    .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  VkResult result = vkBeginCommandBuffer(batch->parts[batch->part_count], &begin);
  if (result >= 0) {
    batch->commands = batch->parts[batch->part_count++];
    batch->bound = NULL;
    batch->expected_seconds = 0;
  }
  return result;
}

static bool add_spare(Gpu *gpu, Error *error) {
  Batch *batch = calloc(1, sizeof *batch);
  if (!batch)
    return FAIL_HOST_MEMORY(error);
  if (!vulkan_ok(gpu, allocate_commands(gpu, batch->parts), "recording work", error)) {
    free(batch);
    return false;
  }
  keep_spare(&gpu->stream, batch);
  return true;
}

static bool make_ready(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  if (stream->ready)
    return true;
  if (!stream->spare && !add_spare(gpu, error))
    return false;
  Batch *batch = stream->spare;
  batch->part_count = batch->parts_submitted = 0;
  if (!vulkan_ok(gpu, begin_part(batch), "recording work", error))
    return false;
  stream->spare = batch->next_spare;
  stream->ready = batch;
  batch->command_count = batch->timestamps.count = 0;
  batch->reach = REACH_TRANSFERS; // as the batch before it ends
  batch->ended = false;
  return true;
}

void gpu_set_interrupt_check(Gpu *gpu, bool (*interrupted)(void *), void *data) {
  gpu->stream.interrupted = interrupted;
  gpu->stream.interrupted_data = data;
}

uint64_t gpu_last_batch(const Gpu *gpu) {
  return gpu->stream.submitted + (gpu->stream.open != NULL);
}

uint64_t gpu_completed(const Gpu *gpu) {
  return gpu->stream.completed;
}

uint32_t gpu_unfinished_commands(const Gpu *gpu) {
  return gpu->stream.unfinished_commands;
}

static bool finish_through(Gpu *gpu, uint64_t last, Error *error) {
  Stream *stream = &gpu->stream;
  for (; stream->completed < last; stream->completed++) {
    Batch *batch = stream->running[(stream->completed + 1) % GPU_MAX_BATCHES];
    if (batch->timestamps.count > 0 && !timestamps_read(gpu, &batch->timestamps, batch->submitted_at, error))
      return false;
    if (batch->part_count > 1)
      vkFreeCommandBuffers(gpu->device, stream->pool, batch->part_count - 1, batch->parts + 1);
    stream->unfinished_commands -= batch->command_count;
    keep_spare(stream, batch);
  }
  return true;
}

bool gpu_poll(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  if (stream->completed == stream->submitted)
    return true;
  uint64_t reached;
  VkResult result = vkGetSemaphoreCounterValue(gpu->device, stream->timeline, &reached);
  // Some drivers announce a lost device by signalling the largest value.
  if (result >= 0 && reached > stream->submitted)
    result = VK_ERROR_DEVICE_LOST;
  return vulkan_ok(gpu, result, "waiting", error) && finish_through(gpu, reached, error);
}

static VkResult sleep_until(const Gpu *gpu, uint64_t batch, uint64_t nanoseconds) {
  VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                              .semaphoreCount = 1,
                              .pSemaphores = &gpu->stream.timeline,
                              .pValues = &batch};
  return vkWaitSemaphores(gpu->device, &wait, nanoseconds);
}

bool gpu_wait(Gpu *gpu, uint64_t batch, double seconds, WaitMode mode, Error *error) {
  Stream *stream = &gpu->stream;
  if (batch <= stream->completed)
    return true;
  if (batch > stream->submitted && !gpu_submit(gpu, error))
    return false;
  // Beginning a command buffer takes most of a microsecond, which costs nothing now. If it fails, the next
  // call that needs one tries again.
  Error ignored;
  (void)make_ready(gpu, &ignored);
  double start = monotonic_seconds();
  double poll_seconds = gpu->adapter.info.is_cpu ? CPU_POLL_SECONDS : GPU_POLL_SECONDS;
  while (gpu_poll(gpu, error)) {
    double waited = monotonic_seconds() - start;
    if (stream->completed >= batch || waited >= seconds)
      return true;
    if (waited < poll_seconds)
      continue;
    if (mode == WAIT_INTERRUPTIBLE && stream->interrupted && stream->interrupted(stream->interrupted_data))
      return FAIL(error, ERROR_INTERRUPTED, "interrupted!");
    uint64_t nanoseconds = (uint64_t)(1e9 * fmin(SLEEP_SECONDS, seconds - waited));
    if (!vulkan_ok(gpu, sleep_until(gpu, batch, nanoseconds), "waiting", error))
      return false;
  }
  return false;
}

void gpu_drain(const Gpu *gpu) {
  sleep_until(gpu, gpu->stream.submitted, UINT64_MAX);
}

void gpu_wait_idle(Gpu *gpu) {
  vkDeviceWaitIdle(gpu->device);
}

static void record_barrier(Batch *batch, Reach reach, bool reaches_host) {
  VkPipelineStageFlags from = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT, reads = VK_ACCESS_SHADER_READ_BIT;
  if (reach >= REACH_TRANSFERS) {
    from |= VK_PIPELINE_STAGE_TRANSFER_BIT;
    writes |= VK_ACCESS_TRANSFER_WRITE_BIT;
    reads |= VK_ACCESS_TRANSFER_READ_BIT;
  }
  VkPipelineStageFlags to = from;
  VkMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = writes, .dstAccessMask = reads | writes};
  if (reach == REACH_INDIRECT) {
    to |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    barrier.dstAccessMask |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
  }
  if (reaches_host) {
    to |= VK_PIPELINE_STAGE_HOST_BIT;
    barrier.dstAccessMask |= VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT;
  }
  vkCmdPipelineBarrier(batch->commands, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
  batch->wants_barrier = batch->has_transfers = false;
  batch->reach = reach;
}

// Records any barrier that the next command needs. `needed` is the least reach that holds it back.
static VkCommandBuffer start_command(Gpu *gpu, Reach needed) {
  Batch *batch = gpu->stream.open;
  if (batch->wants_barrier || needed > batch->reach)
    record_barrier(batch, needed == REACH_KERNELS && batch->has_transfers ? REACH_TRANSFERS : needed, false);
  batch->has_transfers |= needed == REACH_TRANSFERS;
  batch->command_count++;
  gpu->stream.unfinished_commands++;
  return batch->commands;
}

// If the driver has no memory for another part, this one grows longer.
static void start_next_part(Gpu *gpu, Batch *batch) {
  VkCommandBuffer last = batch->commands, *next = &batch->parts[batch->part_count];
  if (batch->part_count == COUNT_OF(batch->parts) || allocate_commands(gpu, next) < 0)
    return;
  if (begin_part(batch) < 0)
    vkFreeCommandBuffers(gpu->device, gpu->stream.pool, 1, next);
  else
    batch->is_damaged |= vkEndCommandBuffer(last) < 0;
}

void gpu_expect(Gpu *gpu, double seconds) {
  Batch *batch = gpu->stream.open;
  if (batch->expected_seconds > 0 && batch->expected_seconds + seconds > gpu->adapter.info.part_seconds)
    start_next_part(gpu, batch);
  batch->expected_seconds += seconds;
}

void gpu_expect_transfer(Gpu *gpu, uint64_t size) {
  if (gpu->adapter.info.wave_threads > 0)
    gpu_expect(gpu, (double)size / BYTES_PER_THREAD / gpu->adapter.info.wave_threads);
}

// One call for each part, because a driver may join the parts of one call into one job. Barriers and the last
// part's signal cover everything submitted before them.
static VkResult submit_part(const Gpu *gpu, const Batch *batch, uint64_t number) {
  bool is_last = batch->parts_submitted + 1 == batch->part_count;
  VkTimelineSemaphoreSubmitInfo timeline = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .signalSemaphoreValueCount = is_last,
                                            .pSignalSemaphoreValues = &number};
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .pNext = &timeline,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &batch->parts[batch->parts_submitted],
                         .signalSemaphoreCount = is_last,
                         .pSignalSemaphores = &gpu->stream.timeline};
  return vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE);
}

bool gpu_submit(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  Batch *batch = stream->open;
  if (!batch)
    return true;
  if (!batch->ended) {
    record_barrier(batch, REACH_TRANSFERS, true);
    // Commands that could not be recorded cannot be replayed, so the data is no longer what the program
    // wrote.
    if (vkEndCommandBuffer(batch->commands) < 0 || batch->is_damaged)
      return vulkan_ok(gpu, VK_ERROR_DEVICE_LOST, "recording work", error);
    batch->ended = true;
  }
  uint64_t number = stream->submitted + 1;
  batch->submitted_at = batch->timestamps.count > 0 ? monotonic_seconds() : 0;
  for (; batch->parts_submitted < batch->part_count; batch->parts_submitted++)
    if (!vulkan_ok(gpu, submit_part(gpu, batch, number), "submitting work", error))
      return false;
  stream->running[number % GPU_MAX_BATCHES] = batch;
  stream->submitted = number;
  stream->open = NULL;
  return true;
}

static bool open_batch(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  if (!gpu_poll(gpu, error))
    return false;
  while (stream->submitted - stream->completed >= GPU_MAX_BATCHES - 1 ||
         stream->unfinished_commands > GPU_MAX_UNFINISHED_COMMANDS - 2 * GPU_BATCH_COMMANDS)
    if (!gpu_wait(gpu, stream->completed + 1, INFINITY, WAIT_INTERRUPTIBLE, error))
      return false;
  if (!make_ready(gpu, error))
    return false;
  stream->open = stream->ready;
  stream->ready = NULL;
  return true;
}

bool gpu_make_room(Gpu *gpu, uint32_t commands, Error *error) {
  Stream *stream = &gpu->stream;
  const Batch *open = stream->open;
  bool full = open && (open->ended || open->command_count + commands > GPU_BATCH_COMMANDS ||
                       open->timestamps.count + 2 > BATCH_TIMESTAMPS);
  return (!full || gpu_submit(gpu, error)) && (stream->open || open_batch(gpu, error));
}

void gpu_record_barrier(Gpu *gpu) {
  gpu->stream.open->wants_barrier = true;
}

void gpu_record_fill(Gpu *gpu, GpuSpan to, uint64_t size, uint32_t word) {
  for (uint64_t done = 0; done < size; done += GPU_LARGEST_TRANSFER) {
    uint64_t piece = smaller(size - done, GPU_LARGEST_TRANSFER);
    gpu_expect_transfer(gpu, piece);
    vkCmdFillBuffer(start_command(gpu, REACH_TRANSFERS), to.buffer->handle, to.offset + done, piece, word);
  }
}

void gpu_record_copy(Gpu *gpu, GpuSpan to, GpuSpan from, uint64_t size) {
  for (uint64_t done = 0; done < size; done += GPU_LARGEST_TRANSFER) {
    VkBufferCopy region = {from.offset + done, to.offset + done, smaller(size - done, GPU_LARGEST_TRANSFER)};
    gpu_expect_transfer(gpu, region.size);
    vkCmdCopyBuffer(start_command(gpu, REACH_TRANSFERS), from.buffer->handle, to.buffer->handle, 1, &region);
  }
}

static void bind(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size) {
  Batch *batch = gpu->stream.open;
  if (batch->bound != pipeline)
    vkCmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
  batch->bound = pipeline;
  vkCmdPushConstants(batch->commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size, push);
}

void gpu_record_dispatch(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size,
                         uint32_t groups) {
  uint32_t rows = (uint32_t)divide_up(groups, GPU_GROUPS_PER_ROW);
  bind(gpu, pipeline, push, push_size);
  vkCmdDispatch(start_command(gpu, REACH_KERNELS), (uint32_t)divide_up(groups, rows), rows, 1);
}

void gpu_record_indirect(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size,
                         GpuSpan groups) {
  bind(gpu, pipeline, push, push_size);
  vkCmdDispatchIndirect(start_command(gpu, REACH_INDIRECT), groups.buffer->handle, groups.offset);
}

bool gpu_record_timestamp(Gpu *gpu, uint64_t *ticks, Error *error) {
  Batch *batch = gpu->stream.open;
  return timestamps_record(gpu, &batch->timestamps, batch->commands, ticks, error);
}
