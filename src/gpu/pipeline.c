#include "gpu/pipeline.h"

#include "gpu/internal.h"
#include "gpu/shader.h"

#include <stdlib.h>

static VkResult create(Gpu *gpu, Spirv *spirv, GpuPipeline *pipeline) {
  const Adapter *adapter = &gpu->adapter;
  if (!spirv_keep_floats(spirv, adapter->float_modes))
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = spirv->count * sizeof *spirv->words,
                                   .pCode = spirv->words};
  VkShaderModule module;
  VkResult result = vkCreateShaderModule(gpu->device, &code, NULL, &module);
  if (result < 0)
    return result;
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                .module = module,
                                                .pName = "main"},
                                      .layout = gpu->layout};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT size = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
      .requiredSubgroupSize = adapter->asked_lanes};
  // Other shaders cannot tell, so for them the driver stays free to pick the fastest size.
  if (spirv_uses_subgroups(spirv)) {
    info.stage.pNext = adapter->requires_subgroup_size ? &size : NULL;
    if (adapter->fills_subgroups && spirv_threads(spirv) % adapter->asked_lanes == 0)
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
  }
  result = vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle);
  vkDestroyShaderModule(gpu->device, module, NULL);
  return result;
}

GpuPipeline *gpu_pipeline_create(Gpu *gpu, const char *glsl, bool is_exact, Error *error) {
  Spirv spirv;
  if (!shader_compile(glsl, gpu_info(gpu), &spirv, error))
    return NULL;
  // A driver that waits to destroy a pipeline also waits to build one, so this adds no pause.
  if (gpu->dropped && !gpu_may_await_host(gpu))
    pipelines_destroy_dropped(gpu);
  GpuPipeline *pipeline = !is_exact || spirv_keep_arithmetic(&spirv) ? calloc(1, sizeof *pipeline) : NULL;
  VkResult result = pipeline ? create(gpu, &spirv, pipeline) : VK_ERROR_OUT_OF_HOST_MEMORY;
  free(spirv.words);
  if (vulkan_ok(gpu, result, "compiling a kernel", error))
    return pipeline;
  free(pipeline);
  return NULL;
}

void pipelines_destroy_dropped(Gpu *gpu) {
  progress_confirm(gpu);
  while (gpu->dropped) {
    GpuPipeline *pipeline = gpu->dropped;
    gpu->dropped = pipeline->next_dropped;
    vkDestroyPipeline(gpu->device, pipeline->handle, NULL);
    free(pipeline);
  }
}

void gpu_pipeline_destroy(Gpu *gpu, GpuPipeline *pipeline) {
  if (!pipeline)
    return;
  pipeline->next_dropped = gpu->dropped;
  gpu->dropped = pipeline;
  // Lua's collector calls this at any time, so it must not wait for a kernel. What is left goes when the next
  // pipeline is built, or with the device.
  if (!gpu_info(gpu)->quirks.destroying_waits || gpu_completed(gpu) == gpu_last_batch(gpu))
    pipelines_destroy_dropped(gpu);
}
