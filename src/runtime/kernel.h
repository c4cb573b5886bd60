// One kernel of a program, and the pipelines compiled for the shapes that it has run in.
#pragma once

#include "compiler/compiler.h"
#include "runtime/pace.h"

typedef struct Variant Variant;

struct Variant {
  Variant *next;
  Shape shape;
  Code *code;
  GpuPipeline *pipeline;
  Pace pace;
};

typedef struct {
  Owned owned;
  Program *program;
  uint32_t number; // in the program
  const Signature *signature;
  Variant *variants;
} Kernel;

// Retains the program. Release the kernel with owned_release.
Kernel *kernel_create(Context *context, Program *program, uint32_t number, Error *error);

// Has the profiler charge this kernel of the program.
void kernel_charge(Context *context, const Program *program, uint32_t number);

// Compiles the shape if it is new.
Variant *kernel_variant(Context *context, Kernel *kernel, const Shape *shape, Error *error);
