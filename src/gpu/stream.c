#include "base/numbers.h"
#include "gpu/batch.h"
#include "os/clock.h"

#include <math.h>
#include <string.h>

// What a GPU's memory moves in a second at least, for each thread that the GPU holds.
static const double BYTES_PER_THREAD = 1e6;

// Up to this size a fill's bytes go in the command itself, which on NVIDIA takes 1.4 µs rather than 4.3.
enum { LARGEST_INLINE_FILL = 4096 };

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

void stream_destroy(Gpu *gpu) {
  courier_destroy(&gpu->stream.courier);
  batch_destroy_all(gpu);
  vkDestroyCommandPool(gpu->device, gpu->stream.pool, NULL);
  vkDestroySemaphore(gpu->device, gpu->stream.timeline, NULL);
}

uint64_t gpu_last_batch(const Gpu *gpu) {
  return gpu->stream.opened;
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

void stream_record_put_off(Gpu *gpu) {
  PutOff *waiting = &gpu->stream.open->put_off;
  const GpuPipeline *pipeline = waiting->pipeline;
  if (!pipeline)
    return;
  waiting->pipeline = NULL;
  gpu_record_barrier(gpu);
  gpu_expect_transfer(gpu, waiting->bytes);
  gpu_record_dispatch(gpu, pipeline, waiting->push, waiting->push_size, waiting->groups);
  gpu_record_barrier(gpu);
  gpu_withdraw(gpu);
}

void gpu_put_off(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size, uint32_t groups,
                 uint64_t bytes) {
  stream_record_put_off(gpu);
  PutOff *waiting = &gpu->stream.open->put_off;
  waiting->pipeline = pipeline;
  waiting->push_size = push_size;
  waiting->groups = groups;
  waiting->bytes = bytes;
  memcpy(waiting->push, push, push_size);
}

bool gpu_has_put_off(const Gpu *gpu) {
  return !gpu->stream.is_held && gpu->stream.open && gpu->stream.open->put_off.pipeline;
}

void gpu_withdraw(Gpu *gpu) {
  Batch *batch = gpu->stream.open;
  Error cannot_fail;
  if (batch->put_off.ticks)
    (void)timestamps_record(gpu, &batch->timestamps, batch->commands, batch->put_off.ticks, &cannot_fail);
  batch->put_off.pipeline = NULL;
  batch->put_off.ticks = NULL;
}

void gpu_record_closing_timestamp(Gpu *gpu, uint64_t *ticks) {
  PutOff *waiting = &gpu->stream.open->put_off;
  waiting->ticks = ticks;
  if (!waiting->pipeline)
    gpu_withdraw(gpu);
}

// Records any barrier that the next command needs. `needed` is the least reach that holds it back.
static VkCommandBuffer start_command(Gpu *gpu, Reach needed) {
  stream_record_put_off(gpu);
  Batch *batch = gpu->stream.open;
  if (batch->wants_barrier || needed > batch->reach)
    record_barrier(batch, needed == REACH_KERNELS && batch->has_transfers ? REACH_TRANSFERS : needed, false);
  batch->has_transfers |= needed == REACH_TRANSFERS;
  batch->command_count++;
  gpu->stream.unfinished_commands++;
  return batch->commands;
}

VkCommandBuffer stream_start_transfer(Gpu *gpu) {
  return start_command(gpu, REACH_TRANSFERS);
}

void gpu_expect(Gpu *gpu, double seconds) {
  Batch *batch = gpu->stream.open;
  if (batch->expected_seconds > 0 && batch->expected_seconds + seconds > gpu->adapter.info.part_seconds)
    batch_start_next_part(gpu, batch);
  batch->expected_seconds += seconds;
}

void gpu_expect_host(Gpu *gpu) {
  gpu->stream.last_awaiting_host = gpu_last_batch(gpu);
}

bool gpu_may_await_host(const Gpu *gpu) {
  return gpu->stream.last_awaiting_host > gpu->stream.completed;
}

void gpu_expect_transfer(Gpu *gpu, uint64_t size) {
  if (gpu->adapter.info.wave_threads > 0)
    gpu_expect(gpu, (double)size / BYTES_PER_THREAD / gpu->adapter.info.wave_threads);
}

VkResult stream_submit(Gpu *gpu, VkCommandBuffer commands, uint64_t signal) {
  VkTimelineSemaphoreSubmitInfo timeline = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .signalSemaphoreValueCount = signal > 0,
                                            .pSignalSemaphoreValues = &signal};
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .pNext = &timeline,
                         .commandBufferCount = commands != VK_NULL_HANDLE,
                         .pCommandBuffers = &commands,
                         .signalSemaphoreCount = signal > 0,
                         .pSignalSemaphores = &gpu->stream.timeline};
  VkResult result = vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE);
  if (result >= 0 && signal > 0)
    gpu->stream.last_signal = signal;
  return result;
}

// One call for each part, because a driver may join the parts of one call into one job. Barriers and the last
// part's signal cover everything submitted before them.
static VkResult submit_part(Gpu *gpu, const Batch *batch, uint64_t number) {
  bool signals = batch->parts_submitted + 1 == batch->part_count && !batch->is_quiet;
  return stream_submit(gpu, batch->parts[batch->parts_submitted], signals ? number : 0);
}

bool stream_submit_open(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  Batch *batch = stream->open;
  if (!batch || gpu->lost)
    return gpu_usable(gpu, error);
  if (!batch->ended) {
    batch->ended = true;
    stream_record_put_off(gpu);
    record_barrier(batch, REACH_TRANSFERS, batch->writes_for_host);
    progress_end_batch(gpu);
    // Commands that could not be recorded cannot be replayed, so the data is no longer what the program
    // wrote.
    if (vkEndCommandBuffer(batch->commands) < 0 || batch->is_damaged)
      return vulkan_ok(gpu, VK_ERROR_DEVICE_LOST, "recording work", error);
  }
  if (!vulkan_ok(gpu, progress_precede_batch(gpu), "submitting work", error))
    return false;
  uint64_t number = stream->submitted + 1;
  batch->submitted_at = batch->timestamps.count > 0 ? monotonic_seconds() : 0;
  for (; batch->parts_submitted < batch->part_count; batch->parts_submitted++)
    if (!vulkan_ok(gpu, submit_part(gpu, batch, number), "submitting work", error))
      return false;
  stream->running[number % GPU_MAX_BATCHES] = batch;
  stream->last_event = batch->is_quiet ? batch->event : VK_NULL_HANDLE;
  stream->submitted = number;
  stream->open = NULL;
  return true;
}

static bool open_batch(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  if (!progress_poll(gpu, error))
    return false;
  while (stream->submitted - stream->completed >= GPU_MAX_BATCHES - 1 ||
         stream->unfinished_commands > GPU_MAX_UNFINISHED_COMMANDS - 2 * GPU_BATCH_COMMANDS)
    if (!gpu_wait(gpu, stream->completed + 1, INFINITY, WAIT_INTERRUPTIBLE, error))
      return false;
  if (!batch_make_ready(gpu, error))
    return false;
  stream->open = stream->ready;
  stream->ready = NULL;
  stream->opened++;
  return true;
}

bool gpu_make_room(Gpu *gpu, uint32_t commands, Error *error) {
  Stream *stream = &gpu->stream;
  launch_held(gpu);
  const Batch *open = stream->open;
  bool full =
      open && (open->ended || open->command_count + gpu_has_put_off(gpu) + commands > GPU_BATCH_COMMANDS ||
               open->timestamps.count + 6 > BATCH_TIMESTAMPS);
  return (!full || gpu_submit(gpu, error)) && (stream->open || open_batch(gpu, error));
}

void gpu_expose_to_host(Gpu *gpu) {
  gpu->stream.open->writes_for_host = true;
}

void gpu_record_barrier(Gpu *gpu) {
  gpu->stream.open->wants_barrier = true;
}

void gpu_record_fill(Gpu *gpu, GpuSpan to, uint64_t size, uint32_t word) {
  if (size <= LARGEST_INLINE_FILL) {
    uint32_t words[LARGEST_INLINE_FILL / sizeof word];
    for (uint64_t i = 0; i < size / sizeof word; i++)
      words[i] = word;
    vkCmdUpdateBuffer(start_command(gpu, REACH_TRANSFERS), to.buffer->handle, to.offset, size, words);
    return;
  }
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
  stream_record_put_off(gpu);
  Batch *batch = gpu->stream.open;
  if (batch->bound != pipeline)
    vkCmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
  batch->bound = pipeline;
  vkCmdPushConstants(batch->commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size, push);
}

void gpu_fold_groups(uint32_t groups, uint32_t counts[3]) {
  counts[1] = (uint32_t)larger(1, divide_up(groups, GPU_GROUPS_PER_ROW));
  counts[0] = (uint32_t)divide_up(groups, counts[1]);
  counts[2] = 1;
}

void gpu_record_dispatch(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size,
                         uint32_t groups) {
  uint32_t counts[3];
  gpu_fold_groups(groups, counts);
  bind(gpu, pipeline, push, push_size);
  vkCmdDispatch(start_command(gpu, REACH_KERNELS), counts[0], counts[1], counts[2]);
}

void gpu_record_indirect(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size,
                         GpuSpan groups) {
  bind(gpu, pipeline, push, push_size);
  vkCmdDispatchIndirect(start_command(gpu, REACH_INDIRECT), groups.buffer->handle, groups.offset);
}

void gpu_record_gated(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size,
                      GpuSpan groups) {
  bind(gpu, pipeline, push, push_size);
  vkCmdDispatchIndirect(start_command(gpu, REACH_KERNELS), groups.buffer->handle, groups.offset);
}

bool gpu_record_timestamp(Gpu *gpu, uint64_t *ticks, Error *error) {
  stream_record_put_off(gpu);
  Batch *batch = gpu->stream.open;
  return timestamps_record(gpu, &batch->timestamps, batch->commands, ticks, error);
}
