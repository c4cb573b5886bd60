// The runtime's own small kernels, under shaders/runtime. Each is compiled when first needed.
#pragma once

#include "gpu/stream.h"
#include "runtime/owned.h"

typedef enum { BUILTIN_SIZE, BUILTIN_COPY, BUILTIN_COUNT } Builtin;

typedef struct {
  GpuPipeline *pipelines[BUILTIN_COUNT];
} Builtins;

const GpuPipeline *builtin_get(Context *context, Builtin which, Error *error);
void builtins_destroy(Gpu *gpu, Builtins *builtins);
