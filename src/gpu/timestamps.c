// Readings of the device's clock.
#include "gpu/internal.h"

#include <math.h>

bool timestamps_record(Gpu *gpu, Timestamps *timestamps, VkCommandBuffer commands, uint64_t *ticks,
                       Error *error) {
  if (!timestamps->queries) {
    VkQueryPoolCreateInfo create = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                    .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                    .queryCount = BATCH_TIMESTAMPS};
    VkQueryPool made;
    if (!vulkan_ok(gpu, vkCreateQueryPool(gpu->device, &create, NULL, &made), "marking the time", error))
      return false;
    timestamps->queries = made;
  }
  if (timestamps->count % TIMESTAMPS_RESET_TOGETHER == 0)
    vkCmdResetQueryPool(commands, timestamps->queries, timestamps->count, TIMESTAMPS_RESET_TOGETHER);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps->queries, timestamps->count);
  timestamps->targets[timestamps->count++] = ticks;
  return true;
}

// Intel's counter has 36 bits, and wraps about once an hour. The host's clock tells how many whole turns lie
// between two submissions.
static uint64_t widen(Gpu *gpu, uint64_t ticks, double submitted_at) {
  DeviceClock *clock = &gpu->stream.clock;
  uint32_t bits = gpu->adapter.timestamp_bits;
  if (bits >= 64)
    return ticks;
  uint64_t turn = (uint64_t)1 << bits, passed = (ticks - clock->ticks) % turn;
  double expected = (submitted_at - clock->submitted_at) / gpu->adapter.info.seconds_per_tick;
  uint64_t turns = (uint64_t)fmax(0, round((expected - (double)passed) / (double)turn));
  *clock = (DeviceClock){clock->ticks + passed + turns * turn, submitted_at};
  return clock->ticks;
}

bool timestamps_read(Gpu *gpu, const Timestamps *timestamps, double submitted_at, Error *error) {
  uint64_t ticks[BATCH_TIMESTAMPS];
  VkResult result =
      vkGetQueryPoolResults(gpu->device, timestamps->queries, 0, timestamps->count, sizeof ticks, ticks,
                            sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  if (!vulkan_ok(gpu, result, "reading timestamps", error))
    return false;
  for (uint32_t i = 0; i < timestamps->count; i++)
    *timestamps->targets[i] = widen(gpu, ticks[i], submitted_at);
  return true;
}
