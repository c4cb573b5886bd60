// A plain shader: a kernel for each arrangement that its calls have had.
#pragma once

#include "runtime/kernel.h"

typedef struct {
  Owned owned;
  Program *program;
  const Interface *interface;
  Kernel **kernels; // by their numbers in the program; NULL for one that no call has needed
  uint32_t kernel_count;
} Shader;

// Retains the program.
Shader *shader_create(Context *context, Program *program, Error *error);

// As owned_release, with its kernels.
void shader_release(Context *context, Shader *shader);

// It lasts as long as the shader.
Kernel *shader_kernel(Context *context, Shader *shader, const Arrangement *arrangement, Error *error);

// The space of so many workgroups.
bool shader_space(const Interface *interface, const uint32_t groups[3], Space *space, Error *error);
