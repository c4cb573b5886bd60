#include "runtime/kernel.h"

#include "gpu/pipeline.h"
#include "os/clock.h"

#include <stdlib.h>
#include <string.h>

static void destroy_variant(Context *context, Variant *variant) {
  gpu_pipeline_destroy(context->gpu, variant->pipeline);
  free(variant->code);
  free(variant);
}

static void destroy(Context *context, Owned *owned) {
  Kernel *kernel = (Kernel *)owned;
  for (Variant *variant = kernel->variants, *next; variant; variant = next) {
    next = variant->next;
    destroy_variant(context, variant);
  }
  program_release(kernel->program);
  free(kernel);
}

Kernel *kernel_create(Context *context, Program *program, uint32_t number, Error *error) {
  Kernel *kernel = malloc(sizeof *kernel);
  if (!kernel) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  *kernel = (Kernel){.program = program, .number = number, .signature = program_signature(program, number)};
  program_retain(program);
  owned_adopt(context, &kernel->owned, destroy);
  return kernel;
}

void kernel_charge(Context *context, const Program *program, uint32_t number) {
  if (context->profiler.depth > 0)
    profile_choose(&context->profiler, program_is_builtin(program) ? ROW_METHOD : ROW_KERNEL,
                   program_signature(program, number)->name, program_place(program, number));
}

static bool compile(Context *context, const Kernel *kernel, Variant *variant, Error *error) {
  variant->code = program_generate(kernel->program, kernel->number, &variant->shape, NULL, error);
  if (!variant->code)
    return false;
  variant->pipeline = gpu_pipeline_create(context->gpu, variant->code->text, variant->code->is_exact, error);
  if (variant->pipeline || error->kind != ERROR_COMPILE)
    return variant->pipeline != NULL;
  Error log = *error;
  return FAIL(error, ERROR_COMPILE,
              "this is a bug in enki: shaderc refused the code generated for %s\n"
              "hint: please report it, with the kernel's source and this log:\n%.700s",
              kernel->signature->name, log.message);
}

Variant *kernel_variant(Context *context, Kernel *kernel, const Shape *shape, Error *error) {
  size_t size = shape_size(kernel->signature);
  for (Variant *known = kernel->variants; known; known = known->next)
    if (memcmp(&known->shape, shape, size) == 0)
      return known;
  Variant *variant = calloc(1, sizeof *variant);
  if (!variant) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  memcpy(&variant->shape, shape, size);
  double started_at = monotonic_seconds();
  if (!compile(context, kernel, variant, error)) {
    destroy_variant(context, variant);
    return NULL;
  }
  kernel_charge(context, kernel->program, kernel->number);
  profile_add_pipeline(context, variant->pipeline, started_at);
  kernel->owned.last_batch = gpu_last_batch(context->gpu);
  variant->next = kernel->variants;
  return kernel->variants = variant;
}
