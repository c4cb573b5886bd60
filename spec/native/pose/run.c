// How the posed device runs work: its subgroups and its clock. Or, with no hardware, how it runs none.
#include "pose.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

// Of the thread's latest module. enki makes each pipeline straight after its module.
static _Thread_local struct {
  bool uses_subgroups;
  uint32_t threads;
} latest;

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
  enum { HEADER_WORDS = 5, OP_EXECUTION_MODE = 16, OP_CAPABILITY = 17, LOCAL_SIZE = 17, SUBGROUPS = 61 };
  latest.uses_subgroups = false;
  const uint32_t *end = info->pCode + info->codeSize / sizeof *end;
  for (const uint32_t *words = info->pCode + HEADER_WORDS; words < end; words += words[0] >> 16) {
    latest.uses_subgroups |= (words[0] & 0xffff) == OP_CAPABILITY && words[1] == SUBGROUPS;
    if ((words[0] & 0xffff) == OP_EXECUTION_MODE && words[2] == LOCAL_SIZE)
      latest.threads = words[3];
  }
  return REAL(vkCreateShaderModule)(device, info, allocator, module);
}

// Lavapipe runs one size only. So where a real driver would be free to choose another, or to leave lanes
// empty, this refuses the pipeline.
static bool pins_subgroups(const VkPipelineShaderStageCreateInfo *stage) {
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required = stage->pNext;
  uint32_t size = required ? required->requiredSubgroupSize : profile()->lanes.reported;
  bool is_full = stage->flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  return size == profile()->lanes.real && (is_full || latest.threads % size != 0);
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos,
                                 const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
  if (profile()->lanes.reported && latest.uses_subgroups && !pins_subgroups(&infos->stage)) {
    fprintf(stderr, "%s: a pipeline uses subgroups, and leaves their size open\n", profile()->name);
    return VK_ERROR_UNKNOWN;
  }
  return REAL(vkCreateComputePipelines)(device, cache, count, infos, allocator, pipelines);
}

// The first timestamp of a process is the counter's last value, so every interval from it spans a wrap.
static VkResult get_timestamps(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                               void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
  static _Atomic uint64_t start;
  VkResult result = REAL(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride, flags);
  uint64_t *ticks = data;
  for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
    atomic_compare_exchange_strong(&start, &(uint64_t){0}, ticks[i]);
    int64_t elapsed = (int64_t)((double)(int64_t)(ticks[i] - start) / profile()->timestamp_period);
    ticks[i] = (uint64_t)(elapsed - 1) & UINT64_MAX >> (64 - profile()->timestamp_bits);
  }
  return result;
}

const Override RUNNING[] = {OVERRIDE(vkCreateShaderModule, create_module),
                            OVERRIDE(vkCreateComputePipelines, create_pipelines),
                            OVERRIDE(vkGetQueryPoolResults, get_timestamps),
                            {NULL, NULL}};

static _Atomic uint64_t last_signal;

static VkResult submit_nothing(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
  (void)queue, (void)count, (void)fence;
  const VkTimelineSemaphoreSubmitInfo *timeline = submits->pNext;
  if (submits->signalSemaphoreCount > 0)
    last_signal = timeline->pSignalSemaphoreValues[0];
  return VK_SUCCESS;
}

static VkResult get_last_signal(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
  (void)device, (void)semaphore;
  *value = last_signal;
  return VK_SUCCESS;
}

static VkResult get_no_timestamps(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                  size_t size, void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
  (void)device, (void)pool, (void)first, (void)count, (void)stride, (void)flags;
  memset(data, 0, size);
  return VK_SUCCESS;
}

// It reads none of its arguments, so it serves for any wait.
static VkResult wait_for_nothing(void) {
  return VK_SUCCESS;
}

const Override ONLY_COMPILING[] = {OVERRIDE(vkQueueSubmit, submit_nothing),
                                   OVERRIDE(vkGetSemaphoreCounterValue, get_last_signal),
                                   OVERRIDE(vkGetQueryPoolResults, get_no_timestamps),
                                   OVERRIDE(vkWaitSemaphores, wait_for_nothing),
                                   OVERRIDE(vkDeviceWaitIdle, wait_for_nothing),
                                   {NULL, NULL}};
