#include "runtime/builtin.h"

#include "base/embedded.h"
#include "gpu/pipeline.h"

const GpuPipeline *builtin_get(Gpu *gpu, Builtins *builtins, Builtin which, Error *error) {
  static const char *const PATHS[] = {
      [BUILTIN_SIZE] = "runtime/size.glsl", [BUILTIN_COPY] = "runtime/copy.glsl"};
  if (!builtins->pipelines[which])
    builtins->pipelines[which] = gpu_pipeline_create(gpu, embedded_shader(PATHS[which]), false, error);
  return builtins->pipelines[which];
}

void builtins_destroy(Gpu *gpu, Builtins *builtins) {
  for (int i = 0; i < BUILTIN_COUNT; i++)
    gpu_pipeline_destroy(gpu, builtins->pipelines[i]);
}
