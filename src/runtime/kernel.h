// A kernel: its signature, and the pipelines compiled for the shapes that it has run in.
#pragma once

#include "runtime/pace.h"

typedef struct Variant Variant;

struct Variant {
  Variant *next;
  Shape shape;
  GpuPipeline *pipeline;
  Pace pace;
  uint32_t site_count;
  Site sites[];
};

typedef struct {
  Owned owned;
  const Signature *signature;
  Variant *variants;
} Kernel;

// The signature must live until the kernel is released, with owned_release.
Kernel *kernel_create(Context *context, const Signature *signature, Error *error);

// NULL if the shape has not been compiled.
Variant *kernel_find(Kernel *kernel, const Shape *shape);

// Copies the sites.
bool kernel_compile(Context *context, Kernel *kernel, const Shape *shape, const char *glsl, const Site *sites,
                    uint32_t site_count, Error *error);
