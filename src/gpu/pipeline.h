#pragma once

#include "gpu/stream.h"

// Compiles a compute shader whose only inputs are push constants. Fails as shader_compile does. For
// `is_exact`, see spirv_keep_arithmetic.
GpuPipeline *gpu_pipeline_create(Gpu *gpu, const char *glsl, bool is_exact, Error *error);

// No unfinished work may use it. NULL is ignored.
void gpu_pipeline_destroy(Gpu *gpu, GpuPipeline *pipeline);
