#include "gpu/batch.h"

#include "base/numbers.h"

#include <stdlib.h>

static void keep_spare(Stream *stream, Batch *batch) {
  batch->next = stream->spare;
  stream->spare = batch;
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

bool batch_make_ready(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  if (stream->ready)
    return true;
  if (!stream->spare && !add_spare(gpu, error))
    return false;
  Batch *batch = stream->spare;
  batch->part_count = batch->parts_submitted = 0;
  if (!vulkan_ok(gpu, begin_part(batch), "recording work", error))
    return false;
  stream->spare = batch->next;
  stream->ready = batch;
  batch->command_count = batch->timestamps.count = 0;
  batch->reach = REACH_TRANSFERS; // as the batch before it ends
  batch->ended = batch->writes_for_host = false;
  return true;
}

void batch_start_next_part(Gpu *gpu, Batch *batch) {
  VkCommandBuffer last = batch->commands, *next = &batch->parts[batch->part_count];
  if (batch->part_count == COUNT_OF(batch->parts) || allocate_commands(gpu, next) < 0)
    return;
  if (begin_part(batch) < 0)
    vkFreeCommandBuffers(gpu->device, gpu->stream.pool, 1, next);
  else
    batch->is_damaged |= vkEndCommandBuffer(last) < 0;
}

bool batch_end_with_event(Gpu *gpu, Batch *batch) {
  VkEventCreateInfo create = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  VkEvent event = batch->event;
  if ((event ? vkResetEvent(gpu->device, event) : vkCreateEvent(gpu->device, &create, NULL, &event)) < 0)
    return false;
  batch->event = event;
  vkCmdSetEvent(batch->commands, event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  return true;
}

void batch_recycle(Gpu *gpu, Batch *batch) {
  if (gpu->stream.last_event == batch->event)
    gpu->stream.last_event = VK_NULL_HANDLE;
  if (batch->part_count > 1)
    vkFreeCommandBuffers(gpu->device, gpu->stream.pool, batch->part_count - 1, batch->parts + 1);
  keep_spare(&gpu->stream, batch);
}

void batch_destroy_all(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  while (stream->completed < stream->submitted)
    keep_spare(stream, stream->running[++stream->completed % GPU_MAX_BATCHES]);
  if (stream->open)
    keep_spare(stream, stream->open);
  if (stream->ready)
    keep_spare(stream, stream->ready);
  for (Batch *batch = stream->spare, *next; batch; batch = next) {
    next = batch->next;
    vkDestroyQueryPool(gpu->device, batch->timestamps.queries, NULL);
    vkDestroyEvent(gpu->device, batch->event, NULL);
    free(batch);
  }
}
