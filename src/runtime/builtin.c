#include "base/embedded.h"
#include "gpu/pipeline.h"
#include "os/clock.h"
#include "runtime/context.h"

const GpuPipeline *builtin_get(Context *context, Builtin which, Error *error) {
  static const char *const PATHS[] = {
      [BUILTIN_SIZE] = "runtime/size.glsl", [BUILTIN_COPY] = "runtime/copy.glsl"};
  GpuPipeline **pipeline = &context->builtins.pipelines[which];
  if (*pipeline)
    return *pipeline;
  double started_at = monotonic_seconds();
  *pipeline = gpu_pipeline_create(context->gpu, embedded_shader(PATHS[which]), false, error);
  if (*pipeline)
    profile_add_pipeline(context, *pipeline, started_at);
  return *pipeline;
}

void builtins_destroy(Gpu *gpu, Builtins *builtins) {
  for (int i = 0; i < BUILTIN_COUNT; i++)
    gpu_pipeline_destroy(gpu, builtins->pipelines[i]);
}
