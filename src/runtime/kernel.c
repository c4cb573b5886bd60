#include "runtime/kernel.h"

#include "gpu/pipeline.h"

#include <stdlib.h>
#include <string.h>

static void destroy(Context *context, Owned *owned) {
  Kernel *kernel = (Kernel *)owned;
  for (Variant *variant = kernel->variants, *next; variant; variant = next) {
    next = variant->next;
    gpu_pipeline_destroy(context->gpu, variant->pipeline);
    free(variant);
  }
  free(kernel);
}

Kernel *kernel_create(Context *context, const Signature *signature, Error *error) {
  Kernel *kernel = calloc(1, sizeof *kernel);
  if (!kernel) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  kernel->signature = signature;
  owned_adopt(context, &kernel->owned, destroy);
  return kernel;
}

Variant *kernel_find(Kernel *kernel, const Shape *shape) {
  size_t size = shape_size(kernel->signature);
  Variant *variant = kernel->variants;
  while (variant && memcmp(&variant->shape, shape, size) != 0)
    variant = variant->next;
  return variant;
}

bool kernel_compile(Context *context, Kernel *kernel, const Shape *shape, const char *glsl, const Site *sites,
                    uint32_t site_count, Error *error) {
  size_t size = sizeof(Variant) + site_count * sizeof(Site);
  for (uint32_t i = 0; i < site_count; i++)
    size += strlen(sites[i].text) + 1;
  Variant *variant = calloc(1, size);
  if (!variant)
    return FAIL_HOST_MEMORY(error);
  variant->pipeline = gpu_pipeline_create(context->gpu, glsl, error);
  if (!variant->pipeline) {
    free(variant);
    return false;
  }
  char *text = (char *)&variant->sites[site_count];
  for (uint32_t i = 0; i < site_count; i++) {
    variant->sites[i] = (Site){sites[i].kind, text};
    text = stpcpy(text, sites[i].text) + 1;
  }
  variant->site_count = site_count;
  memcpy(&variant->shape, shape, shape_size(kernel->signature));
  variant->next = kernel->variants;
  kernel->variants = variant;
  return true;
}
