#include "runtime/pace.h"

#include "base/numbers.h"
#include "model/records.h"
#include "os/clock.h"

#include <math.h>

// For one unit of a body's weight in each thread of a wave, and for one update of a word that all cells want.
// Both are several times what a slow GPU takes.
static const double WEIGHT_SECONDS = 400e-9, UPDATE_SECONDS = 10e-9;
// What such a unit really takes in a GPU's wave, and in one core of a CPU.
static const double USUAL_WEIGHT_SECONDS = 20e-9, CPU_WEIGHT_SECONDS = 0.5e-9;
static const double CPU_DISPATCH_SECONDS = 100e-6; // with no work
// Other data can make the next run this much slower than the last, and still keep its parts short.
static const double CAUTION = 4;
// Timing costs a barrier and some microseconds, so a pipeline that runs often is timed only this often.
static const double TIMING_INTERVAL = 0.01;

enum {
  // A part's last wave may leave the device half idle, so caution alone makes no part shorter than this.
  EFFICIENT_WAVES = 8,
  // On a discrete GPU, parts of one wave can double a kernel's time. So there a guess stops at this many
  // parts, unless that leaves too many waves in each.
  ENOUGH_GUESSED_PARTS = 16,
  MOST_GUESSED_WAVES = 4,
  // The most parts on a guess, where each costs a merge of its own or may find no cells to run.
  MOST_GUESSED_PARTS = 64,
  // On a CPU, lighter cells do not pay for parts that may find none to run.
  HEAVY_CELL_WEIGHT = 4096,
  // Parts count towards the bound on unfinished commands, at which a flow has to wait. So past this many,
  // none is made out of caution or on a guess.
  CROWDED_COMMANDS = GPU_MAX_UNFINISHED_COMMANDS / 8,
};

// What the source allows at most, or infinity.
static double bound_seconds(const Call *call, const Plan *plan, double waves) {
  const Signature *signature = call->signature;
  if (signature->iterations < 0 || call->mode == RUN_DEBUG)
    return INFINITY;
  bool takes_turns = false;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    const ParameterShape *shape = &plan->shape.parameters[i];
    bool is_merged = shape->strategy == STRATEGY_REGISTER ||
                     (shape->strategy == STRATEGY_BINS && parameter->gatherable.partial_bytes == 0);
    if (!mode_is_contended(parameter->mode) || is_staged(shape) ||
        (is_merged && parameter->gatherable.is_complete))
      continue;
    if (parameter->retries || parameter->takes_locks || parameter->gatherable.sums_retry)
      return INFINITY;
    takes_turns = true;
  }
  return waves * signature->weight * (double)(1 + signature->iterations) * WEIGHT_SECONDS +
         (takes_turns ? call->cells * (double)signature->updates * UPDATE_SECONDS : 0);
}

static uint64_t add_magnitude(uint64_t key, double value) {
  return (key ^ (uint64_t)(ilogb(fmin(fmax(fabs(value), 1), 1e30)) / 2)) * 0x100000001b3;
}

// A loop mostly runs up to a uniform or a length, so runs are alike if those are, to a factor of four.
static uint64_t magnitudes(const Call *call) {
  uint64_t key = 1;
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    const Parameter *parameter = &call->signature->parameters[i];
    const Type *scalar = type_component(parameter->type);
    if (call->arguments[i] && !mode_is_per_cell(parameter->mode))
      key = add_magnitude(key, call->arguments[i]->length);
    if (call->arguments[i] || scalar->shape != SHAPE_SCALAR)
      continue;
    for (uint32_t at = 0; at < parameter->type->size; at += scalar->size) {
      Number value = number_load(scalar, call->block + parameter->offset + at);
      key = add_magnitude(key, scalar->number == NUMBER_FLOAT ? value.real : (double)value.integer);
    }
  }
  return key | (uint64_t)1 << 63;
}

// The entry for this key, or else the one that has gone unused the longest. NULL if all are being timed.
static Timing *find_timing(const GpuInfo *device, Pace *pace, uint64_t key, Backlog backlog) {
  Timing *oldest = NULL;
  for (Timing *timing = pace->timings; timing < pace->timings + COUNT_OF(pace->timings); timing++) {
    if (timing->batch && timing->batch <= backlog.completed) {
      double ticks = (double)(int64_t)(timing->ticks[1] - timing->ticks[0]);
      if (timing->batch > backlog.stopped)
        timing->wave_seconds = fmax(ticks, 1) * device->seconds_per_tick / timing->waves;
      timing->batch = 0;
    }
    if (timing->key == key)
      return timing;
    if (!timing->batch && (!oldest || timing->started_at < oldest->started_at))
      oldest = timing;
  }
  if (oldest)
    *oldest = (Timing){.key = key};
  return oldest;
}

static double guessed_count(const GpuInfo *device, const Call *call, const Plan *plan, double waves,
                            double bound) {
  double count = bound / device->part_seconds;
  if (device->is_discrete)
    count = fmin(count, fmax(ENOUGH_GUESSED_PARTS, waves / MOST_GUESSED_WAVES));
  return plan->shape.many_cells || call->sized_by ? fmin(count, MOST_GUESSED_PARTS) : count;
}

// Whether this run is to be timed.
static bool start_timing(const GpuInfo *device, Timing *timing, double waves) {
  double now = monotonic_seconds();
  if (timing->batch || !device->features[FEATURE_TIMESTAMPS] ||
      (timing->wave_seconds > 0 && now - timing->started_at < TIMING_INTERVAL))
    return false;
  timing->started_at = now;
  timing->waves = waves;
  return true;
}

// A part has `wave_groups` at least. Invocations that run many cells each are given fewer, so that every part
// still has `filling_groups`.
static void divide(const Call *call, const Plan *plan, double wanted, uint32_t filling_groups, Parts *parts) {
  uint64_t count = (uint64_t)ceil(fmin(wanted, MOST_PARTS));
  if (plan->shape.many_cells)
    parts->groups = (uint32_t)larger(
        plan->groups, smaller(count * filling_groups, divide_up(call->cells, plan->group_cells)));
  parts->count = (uint32_t)smaller(count, divide_up(parts->groups, parts->wave_groups));
}

static bool is_crowded(Backlog backlog) {
  return backlog.unfinished_commands > CROWDED_COMMANDS;
}

static Parts split_for_cpu(const GpuInfo *device, const Call *call, const Plan *plan, Backlog backlog) {
  Parts parts = {.count = 1, .groups = plan->groups, .wave_groups = plan->groups};
  const Signature *signature = call->signature;
  uint32_t cores = device->resident_threads / device->subgroup_size;
  double seconds = call->cells * signature->unpolled_weight * CPU_WEIGHT_SECONDS / cores;
  parts.stopped_seconds = signature->iterations == 0 ? CAUTION * seconds + CPU_DISPATCH_SECONDS : INFINITY;
  double count = seconds / device->part_seconds;
  if (call->sized_by)
    count = signature->unpolled_weight < HEAVY_CELL_WEIGHT || is_crowded(backlog)
                ? 1
                : fmin(count, ENOUGH_GUESSED_PARTS);
  if (count > 1) {
    parts.wave_groups = cores;
    divide(call, plan, count, plan->groups, &parts);
  }
  return parts;
}

static Parts split_for_gpu(const GpuInfo *device, const Call *call, const Plan *plan, Pace *pace,
                           Backlog backlog, double waves) {
  Parts parts = {.count = 1, .groups = plan->groups, .wave_groups = plan->groups};
  double most = device->part_seconds;
  parts.seconds = bound_seconds(call, plan, waves);
  if (parts.seconds < most / 4)
    return parts;

  Timing *timing = find_timing(device, pace, magnitudes(call), backlog);
  double timed = timing ? timing->wave_seconds * waves : 0, count;
  if (timed > 0) {
    parts.seconds = fmax(timed, fmin(parts.seconds, is_crowded(backlog) ? timed : CAUTION * timed));
    count = fmax(timed / most, fmin(parts.seconds / most, waves / EFFICIENT_WAVES));
  } else {
    count = guessed_count(device, call, plan, waves, parts.seconds);
    parts.awaits = is_crowded(backlog) && timing ? timing->batch : 0;
  }
  parts.wave_groups = (uint32_t)divide_up(device->wave_threads, plan->shape.threads);
  divide(call, plan, count, timed > 0 ? plan->groups : parts.wave_groups, &parts);
  parts.seconds /= parts.count;
  parts.timing = timing && start_timing(device, timing, waves) ? timing : NULL;
  return parts;
}

Parts pace_split(const GpuInfo *device, const Call *call, const Plan *plan, Pace *pace, Backlog backlog) {
  if (device->wave_threads == 0)
    return split_for_cpu(device, call, plan, backlog);
  double waves = fmax(1, (double)call->cells / device->wave_threads);
  Parts parts = split_for_gpu(device, call, plan, pace, backlog, waves);
  // However short its earlier runs were, a loop may now go on until it polls.
  parts.stopped_seconds =
      parts.count * parts.seconds + call->signature->polls * waves * POLL_WEIGHT * USUAL_WEIGHT_SECONDS;
  return parts;
}
