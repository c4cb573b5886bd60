// libFuzzer's way into the compiler: see scripts/fuzz. An input is a source, as a user would write it.
#include "base/numbers.h"
#include "compiler/compilation.h"
#include "compiler/compiler.h"

#include <stdio.h>
#include <stdlib.h>

// Generating more kernels of one source would cost time and reach nothing new.
enum { MOST_KERNELS = 4 };

static GpuInfo made_up_device(bool is_cpu) {
  GpuInfo device = {.name = "made up",
                    .is_cpu = is_cpu,
                    .is_discrete = !is_cpu,
                    .has_steady_subgroups = true,
                    .quirks = {.reconverges = true},
                    .subgroup_size = is_cpu ? 8 : 32,
                    .max_threads = 1024,
                    .resident_threads = is_cpu ? 64 : 262144,
                    .shared_bytes = is_cpu ? 32768 : 49152,
                    .push_bytes = is_cpu ? 128 : 256,
                    .memory_bytes = 8 * GIB,
                    .max_allocation = 2 * GIB};
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
    device.features[feature] =
        !is_cpu || feature < FEATURE_FLOAT_ATOMIC_ADD || feature > FEATURE_SHARED_DOUBLE_ATOMIC_ADD;
  if (is_cpu) // Mesa 22
    device.quirks = (GpuQuirks){.loop_cap = 65535,
                                .nesting_cap = 80,
                                .fences_are_barriers = true,
                                .unmasked_loads = true,
                                .slow_constant_tables = true,
                                .mistypes_atomic_operands = true,
                                .loses_last_turn = true,
                                .folds_float_zeros = true,
                                .splits_fma = true};
  else
    device.quirks = (GpuQuirks){.estimates_division = true, .reconverges = true};
  return device;
}

// One that the runtime could ask for.
static Shape shape_for(const Signature *signature, PlanKind kind, uint8_t dimensions) {
  static const uint16_t DEFAULT_TILES[][3] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};
  Shape shape = {.proved = dimensions == 2 ? UINT64_MAX : 0,
                 .kind = kind,
                 .dimensions = dimensions,
                 .width = 1,
                 .unroll = 1,
                 .threads = 256};
  if (signature->tiled) {
    for (int axis = 0; axis < 3; axis++)
      shape.tile[axis] = signature->tile[0] ? signature->tile[axis] : DEFAULT_TILES[dimensions - 1][axis];
    shape.threads = shape.tile[0] * shape.tile[1] * shape.tile[2];
    shape.dimensions = larger(dimensions, shape.tile[2] > 1 ? 3 : shape.tile[1] > 1 ? 2 : 1);
  }
  return shape;
}

static void abort_if_bug(const Error *error) {
  if (strncmp(error->message, INTERNAL_FAILURE, strlen(INTERNAL_FAILURE)) != 0)
    return;
  fprintf(stderr, "%s\n", error->message);
  abort();
}

static void generate(const Program *program, uint32_t kernel, PlanKind kind, uint8_t dimensions) {
  Shape shape = shape_for(program_signature(program, kernel), kind, dimensions);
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
                           .emulate = size % 5 == 0,
                           .fast_math = size % 7 == 0};
  TypeTable types = {0};
  Error error;
  Program *program = program_load(&request, &types, &device, &error);
  if (!program)
    abort_if_bug(&error);
  for (uint32_t kernel = 0; program && kernel < smaller(program_kernel_count(program), MOST_KERNELS);
       kernel++) {
    generate(program, kernel, PLAN_PLAIN, dimensions);
    generate(program, kernel, PLAN_DEBUG, dimensions);
  }
  program_release(program);
  type_table_free(&types);
  return 0;
}
