// What a device does, as against what its driver reports: see shaders/runtime/probe.glsl.
//
// This is also the device's first dispatch, in which lavapipe registers LLVM's exit handlers. It must come
// before os/exit.c registers the one that waits for work: handlers run last first, and the process
// crashes if LLVM is torn down while it is compiling.
#include "base/embedded.h"
#include "gpu/internal.h"
#include "gpu/pipeline.h"

#include <math.h>

enum { PROBE_THREADS = 128 };

typedef struct {
  uint32_t subgroups, turns, fuses, misrounds;
} Findings;

static bool run(Gpu *gpu, GpuSpan record, uint32_t turns, Error *error) {
  GpuPipeline *pipeline = gpu_pipeline_create(gpu, embedded_shader("runtime/probe.glsl"), true, error);
  bool ran = pipeline && gpu_make_room(gpu, 1, error);
  if (ran) {
    const uint64_t arguments[] = {record.address, turns};
    gpu_expose_to_host(gpu);
    gpu_record_dispatch(gpu, pipeline, arguments, sizeof arguments, 1);
    ran = gpu_wait(gpu, gpu_last_batch(gpu), INFINITY, WAIT_TO_THE_END, error);
  }
  gpu_wait_idle(gpu);
  gpu_pipeline_destroy(gpu, pipeline);
  return ran;
}

bool probe_device(Gpu *gpu, Error *error) {
  GpuInfo *info = &gpu->adapter.info;
  GpuSpan record;
  // Without resizable BAR, other programs may have taken all the device memory that can be mapped.
  bool is_live = gpu_buffer_create(gpu, MEMORY_LIVE, sizeof(Findings), &record, error);
  if (!is_live && !gpu_buffer_create(gpu, MEMORY_MAPPED, sizeof(Findings), &record, error))
    return false;
  Findings *mapped = (Findings *)(void *)record.host;
  *mapped = (Findings){0};
  bool ran = run(gpu, record, info->quirks.loop_cap + 2, error);
  Findings found = *mapped;
  gpu_buffer_destroy(gpu, record.buffer);

  info->features[FEATURE_LIVE_ATOMICS] = is_live;
  if (found.turns == info->quirks.loop_cap + 2)
    info->quirks.loop_cap = 0;
  info->quirks.splits_fma = !found.fuses;
  info->quirks.estimates_division = found.misrounds;
  if (found.subgroups > 0 && PROBE_THREADS / found.subgroups != info->subgroup_size) {
    info->subgroup_size = PROBE_THREADS / found.subgroups;
    info->has_steady_subgroups = false;
  }
  return ran;
}
