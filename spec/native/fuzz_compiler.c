// libFuzzer's way into the compiler: see scripts/fuzz. An input is a source, as a user would write it.
#include "no_device.h"

#include "compiler/compilation.h"

#include <stdio.h>
#include <stdlib.h>

// Generating more kernels of one source would cost time and reach nothing new.
enum { MOST_KERNELS = 4 };

static void abort_if_bug(const Error *error) {
  if (strncmp(error->message, INTERNAL_FAILURE, strlen(INTERNAL_FAILURE)) != 0)
    return;
  fprintf(stderr, "%s\n", error->message);
  abort();
}

static void generate(const Program *program, uint32_t kernel, Shape shape) {
  shape.proved = shape.dimensions == 2 ? UINT64_MAX : 0;
  Error error;
  Code *code = program_generate(program, kernel, &shape, NULL, &error);
  if (!code)
    abort_if_bug(&error);
  free(code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // The size makes the choices, so that an input stays plain text and a space more tries another.
  GpuInfo device = made_up_device(size % 2);
  uint8_t dimensions = 1 + size % 3;
  SourceRequest request = {.text = size ? (const char *)data : "",
                           .size = size,
                           .includes = INCLUDE_NOTHING,
                           .is_shader = memmem(data, size, "main", strlen("main")) != NULL,
                           .emulate = size % 5 == 0,
                           .fast_math = size % 7 == 0,
                           .reproducible = size % 11 == 0};
  TypeTable types = {0};
  Error error;
  Program *program = program_load(&request, &types, &device, &error);
  if (!program || (request.is_shader && !arrange_in_a_row(program, size / 2 % 2, &(uint32_t){0}, &error)))
    abort_if_bug(&error);
  for (uint32_t kernel = 0; program && kernel < smaller(program_kernel_count(program), MOST_KERNELS);
       kernel++) {
    const Signature *signature = program_signature(program, kernel);
    Shape combined = shape_for(signature, PLAN_COMBINED, dimensions), later = {0};
    combine_in(&combined, signature, &device, (uint32_t)1 << size % 19);
    later_shape(signature, &combined, PHASE_SETTLE, &later);
    generate(program, kernel, shape_for(signature, PLAN_DEBUG, dimensions));
    generate(program, kernel, combined);
    generate(program, kernel, later);
  }
  program_release(program);
  type_table_free(&types);
  return 0;
}
