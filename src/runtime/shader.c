#include "runtime/shader.h"

#include "os/clock.h"

#include <stdlib.h>

static void destroy(Context *context, Owned *owned) {
  Shader *shader = (Shader *)owned;
  (void)context;
  program_release(shader->program);
  free((void *)shader->kernels);
  free(shader);
}

Shader *shader_create(Context *context, Program *program, Error *error) {
  Shader *shader = malloc(sizeof *shader);
  if (!shader) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  *shader = (Shader){.program = program, .interface = program_interface(program)};
  program_retain(program);
  owned_adopt(context, &shader->owned, destroy);
  return shader;
}

void shader_release(Context *context, Shader *shader) {
  for (uint32_t i = 0; i < shader->kernel_count; i++)
    if (shader->kernels[i])
      owned_release(context, &shader->kernels[i]->owned);
  owned_release(context, &shader->owned);
}

Kernel *shader_kernel(Context *context, Shader *shader, const Arrangement *arrangement, Error *error) {
  uint32_t number;
  double started_at = context->profiler.depth > 0 ? monotonic_seconds() : 0;
  if (!program_arrange(shader->program, arrangement, &number, error))
    return NULL;
  if (number >= shader->kernel_count) {
    Kernel **longer = (Kernel **)realloc((void *)shader->kernels, (number + 1) * sizeof(Kernel *));
    if (!longer) {
      (void)FAIL_HOST_MEMORY(error);
      return NULL;
    }
    for (shader->kernels = longer; shader->kernel_count <= number; shader->kernel_count++)
      longer[shader->kernel_count] = NULL;
  }
  if (!shader->kernels[number]) {
    kernel_charge(context, shader->program, number);
    profile_add_compiling(&context->profiler, monotonic_seconds() - started_at);
    shader->kernels[number] = kernel_create(context, shader->program, number, error);
  }
  return shader->kernels[number];
}

bool shader_space(const Interface *interface, const uint32_t groups[3], Space *space, Error *error) {
  const uint32_t *tile = interface->tile;
  double cells = 1;
  *space = (Space){.dimensions = 1};
  for (int axis = 0; axis < 3; axis++) {
    cells *= (double)groups[axis] * tile[axis];
    space->size[axis] = groups[axis] * tile[axis];
    space->dimensions = space->size[axis] > 1 ? axis + 1 : space->dimensions;
  }
  if (cells > MAX_LENGTH)
    return FAIL(error, ERROR_LIMIT,
                "%s: %u x %u x %u workgroups of %u x %u x %u have more than 2^31 - 1 cells", interface->name,
                groups[0], groups[1], groups[2], tile[0], tile[1], tile[2]);
  if (cells == 0)
    *space = (Space){.size = {0, 1, 1}, .dimensions = 1};
  return true;
}
