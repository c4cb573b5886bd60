#include "runtime/plan.h"

#include "base/numbers.h"
#include "runtime/ledger.h"

#include <string.h>

enum {
  THREADS = 256,
  CPU_FILLING_CELLS = 4096,
  // Past this weight, or this many iterations, a body is not worth copying to get wide loads.
  LIGHT_WEIGHT = 200,
  LIGHT_ITERATIONS = 16,
  // A GPU needs this many bytes in flight for each invocation to keep its memory busy.
  BYTES_IN_FLIGHT = 64,
  // A CPU gains nothing from more, and its driver takes longer to compile each copy of the body.
  CPU_BYTES_AT_ONCE = 16,
  MOST_CELLS_AT_ONCE = 32,
  // A scatter gains little from more cells in a step.
  SCATTERING_CELLS = 8,
  // A driver takes 10 to 20 ms to compile each of these: see code_units.
  MOST_CODE_UNITS = 32,
  // One workgroup sums this many light cells sooner than a second dispatch could settle a ledger.
  LONE_GROUP_CELLS = 2048,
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
  FEWEST_STEPS = 8, // that are worth a loop
  // And those allowed for the compare-and-swap loop of one update.
  RETRY_ITERATIONS = 128,
  CARRY_ITERATIONS = 4, // and for its carries
};

typedef struct {
  const GpuInfo *device;
  const Call *call;
  Plan *plan;
  Room room;
  bool combines;
} Planner;

static bool cells_are_aligned(const Call *call, uint32_t *bytes_per_cell) {
  bool aligned = true;
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    if (call->arguments[i] && is_loaded_by_cell(&call->signature->parameters[i])) {
      aligned &= call->arguments[i]->offset % 16 == 0;
      *bytes_per_cell += call->arguments[i]->type->size;
    }
  }
  return aligned;
}

// The cells past the end of a prefetched array run one at a time, which step_limit allows only a few to do.
static bool prefetches_cover(const Call *call) {
  enum { MOST_UNCOVERED_PART = 32 };
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    const Resource *array = call->arguments[i];
    if (call->signature->parameters[i].is_prefetched &&
        (!resource_is_vec(array) || array->length < call->cells - call->cells / MOST_UNCOVERED_PART))
      return false;
  }
  return true;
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
    const Gatherable *gatherable = &parameter->gatherable;
    bool is_gathered = gatherable->is_complete && !planner->plan->shape.parameters[i].sharing;
    if (is_gathered && gatherable->is_fixed && gatherable->slot_bytes > 0)
      continue;
    if (parameter->takes_locks && !(is_gathered && gatherable->splits_updates))
      return 0;
    uint64_t each = parameter->retries || gatherable->sums_retry ? RETRY_ITERATIONS
                    : gatherable->is_exact || (gatherable->counts && !planner->device->is_cpu)
                        ? CARRY_ITERATIONS
                    : parameter->mode == MODE_APPEND || parameter->used.append_bytes ? 2
                                                                                     : 0;
    per_cell += (uint64_t)signature->updates * each;
  }
  return (cap - LOOP_RESERVE) / (2 + per_cell * (step_cells(&planner->plan->shape) + 1));
}

static bool weighs_at_most(const Signature *signature, int64_t iterations) {
  return signature->weight <= LIGHT_WEIGHT && signature->own_iterations >= 0 &&
         signature->own_iterations <= iterations;
}

static void choose_steps(Planner *planner) {
  const Signature *signature = planner->call->signature;
  Shape *shape = &planner->plan->shape;
  if (weighs_at_most(signature, LIGHT_ITERATIONS) && planner->room.fills_device &&
      prefetches_cover(planner->call)) {
    uint32_t bytes_per_cell = 0;
    bool aligned = cells_are_aligned(planner->call, &bytes_per_cell);
    shape->width = aligned ? (uint8_t)signature->width : 1;
    uint64_t cells = smaller((planner->device->is_cpu ? CPU_BYTES_AT_ONCE : BYTES_IN_FLIGHT) /
                                 (bytes_per_cell ? bytes_per_cell : 4),
                             MOST_CELLS_AT_ONCE);
    shape->unroll = (uint8_t)(1 << log2_down(cells / shape->width));
  }
  if (step_limit(planner) < FEWEST_STEPS)
    shape->width = shape->unroll = 1;
  shape->many_cells = step_limit(planner) >= FEWEST_STEPS;
  if (shape->many_cells &&
      planner->device->is_cpu) // one subgroup has no barriers to wait at, and can own its bins outright
    shape->threads = (uint16_t)planner->device->subgroup_size;
}

static bool wants_shared(const Planner *planner, uint32_t i) {
  return planner->call->signature->parameters[i].gatherable.slot_bytes > 0 &&
         planner->plan->shape.parameters[i].strategy == STRATEGY_DIRECT &&
         !planner->plan->shape.parameters[i].sharing;
}

static void offer(Planner *planner, Strategy strategy) {
  const Call *call = planner->call;
  Plan *plan = planner->plan;
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    const Parameter *parameter = &call->signature->parameters[i];
    ParameterShape *shape = &plan->shape.parameters[i];
    if ((parameter->gatherable.slot_bytes == 0 && !parameter->used.exist) || shape->sharing)
      continue;
    bool wanted = wants_shared(planner, i);
    Reason reason = try_strategy(strategy, &planner->room, parameter, call->arguments[i]->length, shape);
    planner->room.claimants -= wanted && !wants_shared(planner, i);
    planner->combines |= reason == REASON_NONE;
    if (reason != REASON_UNSUITED && (reason == REASON_NONE || plan->reasons[i] == REASON_NONE))
      plan->reasons[i] = reason;
  }
}

// Those that gain the most from the least memory come first.
static void choose_strategies(Planner *planner) {
  static const Strategy BY_PRIORITY[] = {STRATEGY_REGISTER, STRATEGY_BINS,   STRATEGY_APPEND,
                                         STRATEGY_RANK,     STRATEGY_NARROW, STRATEGY_CACHE,
                                         STRATEGY_RUNS,     STRATEGY_STAGE,  STRATEGY_SUBGROUP};
  const Signature *signature = planner->call->signature;
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    planner->room.claimants += wants_shared(planner, i);
  for (size_t i = 0; i < COUNT_OF(BY_PRIORITY); i++)
    offer(planner, BY_PRIORITY[i]);
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    replicate_slots(&planner->room, &signature->parameters[i], &planner->plan->shape.parameters[i]);
}

// How much code a parameter's updates put in each cell of a step.
static uint64_t code_units(const Parameter *parameter, const ParameterShape *shape) {
  const Gatherable *gatherable = &parameter->gatherable;
  if (parameter->key_type || gatherable->is_exact)
    return 4 * larger(gatherable->feeds, 1);
  bool is_short = shape->strategy == STRATEGY_DIRECT || shape->strategy == STRATEGY_REGISTER ||
                  (shape->strategy == STRATEGY_BINS && !gatherable->slots_retry);
  return is_short ? 0 : 2 * (uint64_t)gatherable->feeds;
}

static void limit_code(const Planner *planner) {
  const Signature *signature = planner->call->signature;
  Shape *shape = &planner->plan->shape;
  uint64_t units = 0;
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    units += code_units(&signature->parameters[i], &shape->parameters[i]);
  limit_step(shape, 1U << log2_down(larger(2, MOST_CODE_UNITS / larger(units, 1))));
}

// Neighbouring lanes then update neighbouring elements, which a GPU does together.
static void keep_neighbours_together(const Planner *planner) {
  const Signature *signature = planner->call->signature;
  Shape *shape = &planner->plan->shape;
  for (uint32_t i = 0; !planner->device->is_cpu && i < signature->parameter_count; i++) {
    const ParameterShape *own = &shape->parameters[i];
    if (signature->parameters[i].follows_cells && own->strategy != STRATEGY_BINS &&
        own->strategy != STRATEGY_NARROW && own->used_strategy != STRATEGY_RANK) {
      shape->unroll = (uint8_t)smaller(step_cells(shape), SCATTERING_CELLS);
      shape->width = 1;
    }
  }
}

static uint64_t merging_threads(const Planner *planner) {
  const GpuInfo *device = planner->device;
  // A multiprocessor's shared memory holds only a few large workgroups, so each must bring more threads.
  bool is_large = planner->room.shared_left < device->shared_bytes / 2;
  // Its registers may hold three workgroups of four, and then the fourth runs alone for a whole wave. Of two,
  // they hold both or one.
  bool is_long = planner->room.shared_slots > 0 && step_cells(&planner->plan->shape) > 1 &&
                 planner->call->cells >= (uint64_t)LONG_WAVE_CELLS * device->resident_threads;
  return planner->room.wants_largest_groups || ((is_large || is_long) && !planner->room.wants_small_groups)
             ? 2 * MERGING_THREADS
             : MERGING_THREADS;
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
  if (!device->is_cpu && planner->room.merges && planner->room.fills_device)
    shape->threads = (uint16_t)smaller(merging_threads(planner), device->max_threads);
  uint64_t chunk = (uint64_t)shape->threads * step_cells(shape);
  // Heavy cells pay for their workgroup's slots by themselves, and need every workgroup that they can get.
  bool amortizes = device->is_cpu || step_cells(shape) > 1;
  uint64_t wanted = amortizes ? planner->room.shared_slots * CELLS_PER_SLOT : 0;
  // A CPU's workgroups are small, and starting one costs more than a few light cells do.
  if (device->is_cpu && planner->call->signature->iterations == 0)
    wanted = larger(wanted, THREADS);
  uint64_t most_cells = chunk * larger(1, step_limit(planner));
  plan->group_cells = (uint32_t)smaller(round_up(larger(chunk, wanted), chunk), most_cells);
  if (device->is_cpu || planner->room.merges) {
    uint64_t resident = divide_up(device->resident_threads, shape->threads);
    plan->max_groups =
        (uint32_t)larger(resident * waves(planner), divide_up(planner->call->cells, most_cells));
  }
}

// Whether all the sums that would need a ledger are merged once for each workgroup, as doubles.
static bool sums_by_workgroup(const Planner *planner) {
  const Signature *signature = planner->call->signature;
  bool has_sums = false;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    if (signature->parameters[i].gatherable.sum_bytes == 0)
      continue;
    if (!merges_wide_sums(&signature->parameters[i], &planner->plan->shape.parameters[i]))
      return false;
    has_sums = true;
  }
  return has_sums;
}

static void try_lone_group(const Planner *planner) {
  Plan *plan = planner->plan;
  uint64_t cells = planner->call->cells, threads = plan->shape.threads;
  if (cells > LONE_GROUP_CELLS || cells <= plan->group_cells ||
      !weighs_at_most(planner->call->signature, LIGHT_ITERATIONS) || cells > threads * step_limit(planner) ||
      !sums_by_workgroup(planner))
    return;
  if (!planner->device->is_cpu)
    plan->shape.threads = (uint16_t)smaller(2 * MERGING_THREADS, planner->device->max_threads);
  plan->group_cells = LONE_GROUP_CELLS;
  plan->max_groups = 1;
}

static void plan_combined(const GpuInfo *device, const Call *call, Plan *plan) {
  const Signature *signature = call->signature;
  Planner planner = {.device = device,
                     .call = call,
                     .plan = plan,
                     .room = {.device = device,
                              .signature = signature,
                              .shape = &plan->shape,
                              .cells = call->cells,
                              .shared_left = device->shared_bytes - signature->shared_bytes,
                              .fills_device = call->cells >= (device->is_cpu ? CPU_FILLING_CELLS
                                                                             : device->resident_threads)}};
  Shape *shape = &plan->shape;
  const uint16_t plain_threads = shape->threads;
  if (!signature->tiled)
    choose_steps(&planner);
  choose_strategies(&planner);
  limit_code(&planner);
  keep_neighbours_together(&planner);
  if (planner.combines || step_cells(shape) > 1) {
    shape->kind = PLAN_COMBINED;
    if (shape->many_cells) {
      size_groups(&planner);
      try_lone_group(&planner);
    }
  } else {
    shape->many_cells = false;
    shape->threads = plain_threads;
  }
}

static bool gathers(const Signature *signature, const Shape *shape) {
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    if (shape->parameters[i].strategy != STRATEGY_DIRECT || is_staged(&shape->parameters[i]) ||
        shape->parameters[i].used_strategy == STRATEGY_RANK)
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
    uint32_t length = step->offset ? argument->sides[step->offset - 1] : argument->length;
    return (Interval){argument->kind == RESOURCE_QUEUE ? 0 : length, length};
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
  Proof proof = prove_claims(signature->formula, call_input, call);
  shape->proved = proof.claims;
  plan->cell_updates = (uint32_t)smaller((uint64_t)signature->updates, (uint64_t)proof.updates);
  shape->kind = call->mode == RUN_DEBUG       ? PLAN_DEBUG
                : call->mode == RUN_REHEARSAL ? PLAN_REHEARSAL
                                              : PLAN_PLAIN;
  bool is_plain = shape->kind == PLAN_PLAIN;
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
    Sharing sharing = shape->parameters[i].sharing =
        mode_only_reads(mode) || mode_is_per_cell(mode) ? SHARING_NONE : call->sharing[i];
    plan->reasons[i] = sharing == SHARING_LIVE ? REASON_LIVE : sharing ? REASON_OVERLAPS : REASON_NONE;
    if (mode == MODE_APPEND && call->mode != RUN_REHEARSAL)
      try_strategy(STRATEGY_SEQUENCE, NULL, &signature->parameters[i], 0, &shape->parameters[i]);
  }
  if (signature->tiled) {
    shape->threads = (uint16_t)(call->tile[0] * call->tile[1] * call->tile[2]);
    for (int axis = 0; axis < 3; axis++)
      shape->tile[axis] = (uint16_t)call->tile[axis];
  }
  plan->group_cells = signature->tiled ? call->tile[0] : shape->threads;
  plan->max_groups = MAX_LENGTH;
  if (!signature->obstacle && is_plain)
    plan_combined(device, call, plan);

  if (!signature->tiled && is_plain)
    choose_tile(device, call, plan);

  const uint32_t *size = call->space.size;
  uint64_t groups = divide_up(call->cells, plan->group_cells);
  if (shape->tile[0] && !call->sized_by)
    groups = divide_up(size[0], shape->tile[0]) *
             divide_up(size[1], (uint64_t)shape->tile[1] * shape->unroll) *
             divide_up(size[2], shape->tile[2]);
  plan->groups = (uint32_t)larger(1, smaller(groups, plan->max_groups));
  ledger_choose(device, call, plan);
}
