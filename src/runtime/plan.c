#include "runtime/plan.h"

#include "base/numbers.h"

#include <string.h>

enum {
  THREADS = 256,
  CPU_FILLING_CELLS = 4096,
  // Larger workgroups have fewer results to merge.
  MERGING_THREADS = 512,
  // Past this weight, or this many iterations, a body is not worth copying to get wide loads.
  LIGHT_WEIGHT = 200,
  LIGHT_ITERATIONS = 16,
  // A GPU needs this many bytes in flight for each invocation to keep its memory busy.
  BYTES_IN_FLIGHT = 64,
  // A CPU gains nothing from more, and its driver takes longer to compile each copy of the body.
  CPU_BYTES_AT_ONCE = 16,
  MOST_CELLS_AT_ONCE = 32,
  // A workgroup runs this many cells for each shared slot, which pays for zeroing and merging it.
  CELLS_PER_SLOT = 4,
  REPLICATED_BYTES = 32768,
  CACHE_SLOTS = 4096,
  SMALLEST_CACHE = 256,
  STAGE_SLOTS = 2048,
  // With fewer pushes than this, the stage's barriers cost more than taking turns at the queue.
  FEWEST_STAGED = 32768,
  // Several workgroups for each place that the device has even out their finishing times. Light cells on a
  // GPU finish together anyway, and there one workgroup for each place has the least to merge.
  GPU_WAVES = 4,
  CPU_WAVES = 16,
  LONG_WAVE_CELLS = 128, // for each invocation
  // A row of a wide tile fills a cache line. A squarer one suits reading across rows, and cells that only
  // compute.
  WIDE_TILE = 32,
  // An invocation runs this many cells of a light kernel, one above the other, to have more loads in flight.
  TILE_ROWS = 4,
  STENCIL_ITERATIONS = 64,
  MOST_IDLE_PART = 4, // tiles may overhang the space by a quarter of it
  // Iterations set aside for zeroing and merging, on a driver that caps them.
  LOOP_RESERVE = 8192,
  // And those allowed for the compare-and-swap loop of one update.
  RETRY_ITERATIONS = 128,
};

typedef struct {
  const GpuInfo *device;
  const Call *call;
  Plan *plan;
  uint64_t shared_left;
  uint64_t shared_slots; // that each workgroup zeroes and merges
  bool merges, stages;
  bool fills_device;
} Planner;

static uint32_t step_cells(const Shape *shape) {
  return (uint32_t)shape->width * shape->unroll;
}

static bool cells_are_aligned(const Call *call, uint32_t *bytes_per_cell) {
  bool aligned = true;
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    if (call->arguments[i] && mode_is_per_cell(call->signature->parameters[i].mode)) {
      aligned &= call->arguments[i]->offset % 16 == 0;
      *bytes_per_cell += call->arguments[i]->type->size;
    }
  }
  return aligned;
}

static Reason call_obstacle(const Call *call, uint32_t i) {
  if (call->arguments[i] && call->arguments[i]->live)
    return REASON_LIVE;
  return call->aliased >> i & 1 ? REASON_OVERLAPS : REASON_NONE;
}

// The most steps that one invocation may take, so that combining never spends a loop budget which the
// kernel as written would have kept to.
static uint64_t step_limit(const Planner *planner) {
  const Signature *signature = planner->call->signature;
  uint32_t cap = planner->device->quirks.loop_cap;
  if (cap == 0)
    return UINT32_MAX;
  if (signature->iterations < 0)
    return 0;
  uint64_t per_cell = (uint64_t)signature->iterations;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    bool in_register =
        parameter->mode == MODE_ATOMIC && parameter->slot_bytes > 0 && !call_obstacle(planner->call, i);
    if (parameter->mode == MODE_APPEND || (parameter->retries && !in_register))
      per_cell += (uint64_t)signature->updates * (parameter->retries ? RETRY_ITERATIONS : 2);
  }
  return (cap - LOOP_RESERVE) / (2 + per_cell * (step_cells(&planner->plan->shape) + 1));
}

static bool weighs_at_most(const Signature *signature, int64_t iterations) {
  return signature->weight <= LIGHT_WEIGHT && signature->iterations >= 0 &&
         signature->iterations <= iterations;
}

static void choose_steps(Planner *planner) {
  const Signature *signature = planner->call->signature;
  Shape *shape = &planner->plan->shape;
  if (weighs_at_most(signature, LIGHT_ITERATIONS) && planner->fills_device) {
    uint32_t bytes_per_cell = 0;
    bool aligned = cells_are_aligned(planner->call, &bytes_per_cell);
    shape->width = aligned ? (uint8_t)signature->width : 1;
    uint64_t cells = smaller((planner->device->is_cpu ? CPU_BYTES_AT_ONCE : BYTES_IN_FLIGHT) /
                                 (bytes_per_cell ? bytes_per_cell : 4),
                             MOST_CELLS_AT_ONCE);
    shape->unroll = (uint8_t)(1 << log2_down(cells / shape->width));
  }
  shape->many_cells = step_limit(planner) >= 8;
  if (!shape->many_cells)
    shape->width = shape->unroll = 1;
  else if (planner->device->is_cpu) // one subgroup has no barriers to wait at, and can own its bins outright
    shape->threads = (uint16_t)planner->device->subgroup_size;
}

static bool take_shared(Planner *planner, uint64_t bytes) {
  bytes = round_up(bytes, 16);
  if (bytes > planner->shared_left)
    return false;
  planner->shared_left -= bytes;
  return true;
}

static Reason plan_cache(Planner *planner, const Parameter *parameter, ParameterShape *shape) {
  uint64_t slot_bytes = parameter->slot_bytes + sizeof(uint32_t);
  unsigned slots_log2 = log2_down(smaller(CACHE_SLOTS, planner->shared_left / slot_bytes));
  uint64_t slots = (uint64_t)1 << slots_log2;
  // A CPU's few cores hardly collide, so there the cache would only add work.
  if (planner->device->is_cpu || !planner->plan->shape.many_cells || slots < SMALLEST_CACHE ||
      planner->call->cells < 2 * (uint64_t)planner->device->resident_threads * CELLS_PER_SLOT)
    return REASON_TOO_LARGE;
  take_shared(planner, slots * slot_bytes);
  planner->shared_slots += slots;
  shape->strategy = STRATEGY_CACHE;
  shape->slots_log2 = (uint8_t)slots_log2;
  return REASON_NONE;
}

// So few slots cost each invocation next to nothing to zero and to merge.
static uint64_t cheap_slots(const Shape *shape) {
  return shape->many_cells ? THREADS : shape->threads;
}

// One more slot takes the operations whose index is bad.
static uint64_t bins_bytes(const Parameter *parameter, unsigned slots_log2) {
  return round_up((((uint64_t)1 << slots_log2) + 1) * parameter->slot_bytes, 16);
}

static Reason plan_bins(Planner *planner, const Parameter *parameter, uint32_t length,
                        ParameterShape *shape) {
  const Shape *whole = &planner->plan->shape;
  unsigned slots_log2 = log2_up(length);
  uint64_t slots = (uint64_t)1 << slots_log2;
  if (bins_bytes(parameter, slots_log2) > planner->shared_left)
    return plan_cache(planner, parameter, shape);
  bool pays =
      whole->many_cells && planner->fills_device && planner->call->cells >= 2 * slots * CELLS_PER_SLOT;
  if (slots > cheap_slots(whole) && !pays)
    return REASON_TOO_FEW_CELLS;
  take_shared(planner, bins_bytes(parameter, slots_log2));
  shape->strategy = STRATEGY_BINS;
  shape->slots_log2 = (uint8_t)slots_log2;
  shape->exact = slots == length;
  return REASON_NONE;
}

static Reason plan_stage(Planner *planner, const Parameter *parameter, ParameterShape *shape) {
  const Shape *whole = &planner->plan->shape;
  enum { COUNTERS = 16 };
  if (planner->call->signature->iterations == 0 && planner->call->cells < FEWEST_STAGED)
    return REASON_TOO_FEW_CELLS;
  // Half of what is left, so that a second queue finds room too.
  uint64_t room = planner->shared_left / 2 / parameter->slot_bytes;
  uint64_t wanted = larger(STAGE_SLOTS, (uint64_t)whole->threads * step_cells(whole));
  unsigned slots_log2 = log2_down(smaller(room, wanted));
  if (room < planner->device->subgroup_size ||
      !take_shared(planner, COUNTERS + ((uint64_t)parameter->slot_bytes << slots_log2)))
    return REASON_TOO_LARGE;
  shape->strategy = STRATEGY_STAGE;
  shape->slots_log2 = (uint8_t)slots_log2;
  return REASON_NONE;
}

static Reason plan_parameter(Planner *planner, uint32_t i) {
  const Parameter *parameter = &planner->call->signature->parameters[i];
  const Resource *argument = planner->call->arguments[i];
  ParameterShape *shape = &planner->plan->shape.parameters[i];
  Reason obstacle = call_obstacle(planner->call, i);
  if (obstacle || !argument)
    return obstacle;
  if (parameter->mode == MODE_APPEND)
    return plan_stage(planner, parameter, shape);
  if (parameter->mode == MODE_ATOMIC_ARRAY)
    return plan_bins(planner, parameter, argument->length, shape);
  if (!take_shared(planner, parameter->slot_bytes))
    return REASON_TOO_LARGE;
  shape->strategy = STRATEGY_REGISTER;
  return REASON_NONE;
}

// Spends the shared memory that is left on copies of the bins.
static void replicate(Planner *planner, const Parameter *parameter, ParameterShape *shape) {
  const Shape *whole = &planner->plan->shape;
  uint64_t slots = (uint64_t)1 << shape->slots_log2, bytes = bins_bytes(parameter, shape->slots_log2);
  uint64_t room =
      smaller(planner->shared_left / bytes + 1, REPLICATED_BYTES / (slots * parameter->slot_bytes));
  // Copies must not cost so many cells for each workgroup that too few workgroups are left to fill the
  // device.
  uint64_t enough_groups = divide_up(planner->device->resident_threads, CELLS_PER_SLOT * MERGING_THREADS);
  uint64_t worth = whole->many_cells && planner->fills_device
                       ? planner->call->cells / enough_groups / (slots * CELLS_PER_SLOT)
                       : 0;
  worth = larger(worth, cheap_slots(whole) / slots);
  uint64_t lanes = smaller(planner->device->subgroup_size, whole->threads);
  uint64_t replicas = smaller(smaller(room, worth), lanes);
  // On a CPU, copies help only when each lane has its own and so needs no atomics.
  if (planner->device->is_cpu && replicas != whole->threads)
    replicas = 1;
  shape->replicas_log2 = (uint8_t)log2_down(replicas);
  planner->shared_left -= (bytes << shape->replicas_log2) - bytes;
  planner->shared_slots += slots << shape->replicas_log2;
}

// Scalars first: they gain the most from the least memory.
static void share_memory(Planner *planner) {
  static const Mode BY_PRIORITY[] = {MODE_ATOMIC, MODE_ATOMIC_ARRAY, MODE_APPEND};
  const Signature *signature = planner->call->signature;
  Plan *plan = planner->plan;
  for (size_t rank = 0; rank < COUNT_OF(BY_PRIORITY); rank++) {
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
      const Parameter *parameter = &signature->parameters[i];
      if (parameter->mode != BY_PRIORITY[rank] || parameter->slot_bytes == 0)
        continue;
      plan->reasons[i] = plan_parameter(planner, i);
      *(parameter->mode == MODE_APPEND ? &planner->stages : &planner->merges) |=
          plan->reasons[i] == REASON_NONE;
    }
  }
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    if (plan->shape.parameters[i].strategy == STRATEGY_BINS)
      replicate(planner, &signature->parameters[i], &plan->shape.parameters[i]);
}

static uint64_t merging_threads(const Planner *planner) {
  const GpuInfo *device = planner->device;
  // A multiprocessor's shared memory holds only a few large workgroups, so each must bring more threads.
  bool is_large = planner->shared_left < device->shared_bytes / 2;
  // Its registers may hold three workgroups of four, and then the fourth runs alone for a whole wave. Of two,
  // they hold both or one.
  bool is_long = planner->shared_slots > 0 && step_cells(&planner->plan->shape) > 1 &&
                 planner->call->cells >= (uint64_t)LONG_WAVE_CELLS * device->resident_threads;
  return is_large || is_long ? 2 * MERGING_THREADS : MERGING_THREADS;
}

static uint64_t waves(const Planner *planner) {
  if (planner->device->is_cpu)
    return CPU_WAVES;
  return step_cells(&planner->plan->shape) > 1 ? 1 : GPU_WAVES;
}

static void size_groups(Planner *planner) {
  const GpuInfo *device = planner->device;
  Plan *plan = planner->plan;
  Shape *shape = &plan->shape;
  if (!device->is_cpu && planner->merges && planner->fills_device)
    shape->threads = (uint16_t)smaller(merging_threads(planner), device->max_threads);
  uint64_t chunk = (uint64_t)shape->threads * step_cells(shape);
  // Heavy cells pay for their workgroup's slots by themselves, and need every workgroup that they can get.
  bool amortizes = device->is_cpu || step_cells(shape) > 1;
  uint64_t wanted = amortizes ? planner->shared_slots * CELLS_PER_SLOT : 0;
  // A CPU's workgroups are small, and starting one costs more than a few light cells do.
  if (device->is_cpu && planner->call->signature->iterations == 0)
    wanted = larger(wanted, THREADS);
  uint64_t most_cells = chunk * larger(1, step_limit(planner));
  plan->group_cells = (uint32_t)smaller(round_up(larger(chunk, wanted), chunk), most_cells);
  if (device->is_cpu || planner->merges) {
    uint64_t resident = divide_up(device->resident_threads, shape->threads);
    plan->max_groups =
        (uint32_t)larger(resident * waves(planner), divide_up(planner->call->cells, most_cells));
  }
}

static void plan_combined(const GpuInfo *device, const Call *call, Plan *plan) {
  const Signature *signature = call->signature;
  Planner planner = {.device = device,
                     .call = call,
                     .plan = plan,
                     .shared_left = device->shared_bytes - signature->shared_bytes,
                     .fills_device =
                         call->cells >= (device->is_cpu ? CPU_FILLING_CELLS : device->resident_threads)};
  Shape *shape = &plan->shape;
  const uint16_t plain_threads = shape->threads;
  if (!signature->tiled)
    choose_steps(&planner);
  share_memory(&planner);
  if (planner.merges || planner.stages || step_cells(shape) > 1) {
    shape->kind = PLAN_COMBINED;
    if (shape->many_cells)
      size_groups(&planner);
  } else {
    shape->many_cells = false;
    shape->threads = plain_threads;
  }
}

static bool gathers(const Signature *signature, const Shape *shape) {
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    if (shape->parameters[i].strategy != STRATEGY_DIRECT)
      return true;
  return false;
}

// Neighbours in a space mostly read neighbours in memory and take the same branches, so a GPU runs them
// together.
static void choose_tile(const GpuInfo *device, const Call *call, Plan *plan) {
  const Signature *signature = call->signature;
  const uint32_t *size = call->space.size;
  Shape *shape = &plan->shape;
  if (device->is_cpu || shape->dimensions == 1 || !signature->names_position || gathers(signature, shape) ||
      (!signature->indexes && weighs_at_most(signature, LIGHT_ITERATIONS)))
    return;
  bool has_rows = weighs_at_most(signature, STENCIL_ITERATIONS) &&
                  call->cells >= (uint64_t)TILE_ROWS * device->resident_threads;
  uint32_t rows = has_rows ? TILE_ROWS : 1,
           threads = (uint32_t)smaller(has_rows ? THREADS / 2 : THREADS, device->max_threads);
  uint32_t width = signature->indexes && !signature->crosses_rows ? WIDE_TILE
                   : has_rows                                     ? WIDE_TILE / 2
                                                                  : WIDE_TILE / 4;
  uint32_t height = threads / width;
  uint64_t covered = round_up(size[0], width) * round_up(size[1], (uint64_t)height * rows) * size[2];
  if (covered > (uint64_t)call->cells + call->cells / MOST_IDLE_PART)
    return;
  shape->kind = PLAN_PLAIN;
  shape->many_cells = false;
  shape->width = 1;
  shape->unroll = (uint8_t)rows;
  shape->threads = (uint16_t)threads;
  memcpy(shape->tile, (uint16_t[]){(uint16_t)width, (uint16_t)height, 1}, sizeof shape->tile);
  plan->max_groups = MAX_LENGTH;
}

// What the device decides can be anything that it has room for.
static Interval call_input(const void *data, const Step *step) {
  const Call *call = data;
  if (step->input == INPUT_UNIFORM) {
    int64_t value = number_load(step->type, call->block + step->offset).integer;
    return call->arguments[step->which] ? interval_of_type(step->type)
                                        : interval_as((Interval){value, value}, step->type);
  }
  if (step->input == INPUT_LENGTH) {
    const Resource *argument = call->arguments[step->which];
    return (Interval){argument->kind == RESOURCE_QUEUE ? 0 : argument->length, argument->length};
  }
  uint32_t axis = step->which;
  if (step->input == INPUT_TILE)
    return (Interval){call->tile[axis], call->tile[axis]};
  bool is_open = call->sized_by && axis == 0;
  uint64_t size = is_open ? call->cells : call->space.size[axis];
  int64_t most = (int64_t)(step->input == INPUT_COVERED ? round_up(size, call->tile[axis]) : size);
  return (Interval){is_open ? 1 : most, most};
}

void plan_choose(const GpuInfo *device, const Call *call, Plan *plan) {
  const Signature *signature = call->signature;
  Shape *shape = &plan->shape;
  memset(shape, 0, shape_size(signature));
  memset(plan->reasons, REASON_NONE, signature->parameter_count);
  shape->proved = prove_claims(signature->formula, call_input, call);
  shape->kind = call->mode == RUN_DEBUG ? PLAN_DEBUG : PLAN_PLAIN;
  shape->dimensions = (uint8_t)call->space.dimensions;
  shape->sized_on_device = call->sized_by != NULL;
  shape->same_lengths = call->same_lengths;
  shape->width = shape->unroll = 1;
  shape->threads = (uint16_t)smaller(THREADS, device->max_threads);
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Resource *argument = call->arguments[i];
    Mode mode = signature->parameters[i].mode;
    shape->parameters[i].on_device =
        argument && (mode == MODE_UNIFORM || (argument->kind == RESOURCE_QUEUE && mode != MODE_APPEND));
    shape->parameters[i].aligned =
        argument && argument->type->shape != SHAPE_SCALAR && argument->offset % 16 == 0;
  }
  if (signature->tiled) {
    shape->threads = (uint16_t)(call->tile[0] * call->tile[1] * call->tile[2]);
    for (int axis = 0; axis < 3; axis++)
      shape->tile[axis] = (uint16_t)call->tile[axis];
  }
  plan->group_cells = signature->tiled ? call->tile[0] : shape->threads;
  plan->max_groups = MAX_LENGTH;
  if (!signature->obstacle && call->mode != RUN_DEBUG)
    plan_combined(device, call, plan);

  if (!signature->tiled && call->mode != RUN_DEBUG)
    choose_tile(device, call, plan);

  const uint32_t *size = call->space.size;
  uint64_t groups = divide_up(call->cells, plan->group_cells);
  if (shape->tile[0] && !call->sized_by)
    groups = divide_up(size[0], shape->tile[0]) *
             divide_up(size[1], (uint64_t)shape->tile[1] * shape->unroll) *
             divide_up(size[2], shape->tile[2]);
  plan->groups = (uint32_t)larger(1, smaller(groups, plan->max_groups));
}
