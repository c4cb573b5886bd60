// What the compiler would otherwise learn from a device and from the runtime.
#pragma once

#include "base/numbers.h"
#include "compiler/combine/strategy.h"
#include "compiler/compiler.h"

static inline GpuInfo made_up_device(bool is_cpu) {
  GpuInfo device = {.name = "made up",
                    .is_cpu = is_cpu,
                    .is_discrete = !is_cpu,
                    .has_steady_subgroups = true,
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
                                .misorders_widened = true,
                                .folds_float_zeros = true,
                                .splits_fma = true,
                                .misrounds_halves = true};
  else
    device.quirks = (GpuQuirks){.skips_narrowing = true, .estimates_division = true, .reconverges = true};
  return device;
}

// Of a shader's call whose workgroups are in one row, and whose blocks may come as bytes.
static inline bool arrange_in_a_row(Program *program, bool as_bytes, uint32_t *kernel, Error *error) {
  const Interface *interface = program_interface(program);
  Arrangement arrangement = {.is_linear = !interface->is_tiled};
  for (uint32_t i = 0; i < interface->member_count; i++) {
    const Member *member = &interface->members[i];
    arrangement.members[i] = usual_giving(member);
    if (as_bytes && member->block)
      arrangement.members[i].as = member->declared == member->element ? GIVEN_AS_ELEMENTS : GIVEN_AS_BYTES;
  }
  return program_arrange(program, &arrangement, kernel, error);
}

// One that the runtime could ask for.
static inline Shape shape_for(const Signature *signature, PlanKind kind, uint8_t dimensions) {
  static const uint16_t DEFAULT_TILES[][3] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};
  Shape shape = {.kind = kind, .dimensions = dimensions, .width = 1, .unroll = 1, .threads = 256};
  if (signature->tiled) {
    for (int axis = 0; axis < 3; axis++)
      shape.tile[axis] = signature->tile[0] ? signature->tile[axis] : DEFAULT_TILES[dimensions - 1][axis];
    shape.threads = shape.tile[0] * shape.tile[1] * shape.tile[2];
    shape.dimensions = larger(dimensions, shape.tile[2] > 1 ? 3 : shape.tile[1] > 1 ? 2 : 1);
  }
  return shape;
}

// Has each parameter take the first strategy that suits a call of many cells, whose arguments have this
// length.
static inline void combine_in(Shape *shape, const Signature *signature, const GpuInfo *device,
                              uint32_t length) {
  shape->many_cells = !signature->tiled && !signature->obstacle;
  shape->unroll = shape->many_cells ? 2 : 1;
  Room room = {device,
               signature,
               shape,
               INT32_MAX,
               true,
               1,
               .shared_left = device->shared_bytes - signature->shared_bytes};
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    for (Strategy strategy = STRATEGY_DIRECT + 1; !signature->obstacle && strategy < STRATEGY_COUNT;
         strategy++)
      try_strategy(strategy, &room, parameter, length, &shape->parameters[i]);
    if (parameter->gatherable.sum_bytes > 0)
      shape->parameters[i].ledger = length % 2 ? LEDGER_HASHED : LEDGER_DENSE;
  }
}
