#include "runtime/pace.h"

#include "base/clock.h"
#include "base/numbers.h"

#include <math.h>

// For one unit of a body's weight in each thread of a wave, and for one update of a word that all cells want.
// Both are several times what a slow GPU takes.
static const double WEIGHT_SECONDS = 200e-9, UPDATE_SECONDS = 10e-9;
// Other data can make the next run this much slower than the last, and still keep its parts short.
static const double CAUTION = 10;
// Timing costs a barrier and some microseconds, so a pipeline that runs often is timed only this often.
static const double TIMING_INTERVAL = 0.01;

enum {
  // A part's last wave may leave the device half idle, so caution alone makes no part shorter than this.
  EFFICIENT_WAVES = 8,
  // The most parts on a guess, where each costs a merge of its own or may find no cells to run.
  MOST_GUESSED_PARTS = 64,
};

// What the source allows at most, or infinity.
static double bound_seconds(const Call *call, const Plan *plan, double waves) {
  const Signature *signature = call->signature;
  if (signature->iterations < 0 || signature->locks_offset || call->mode == RUN_DEBUG)
    return INFINITY;
  bool takes_turns = false;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    Strategy strategy = plan->shape.parameters[i].strategy;
    if ((!mode_is_atomic(parameter->mode) && parameter->mode != MODE_APPEND) ||
        (strategy != STRATEGY_DIRECT && strategy != STRATEGY_CACHE))
      continue;
    if (parameter->retries)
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
static Timing *find_timing(const GpuInfo *device, Pace *pace, uint64_t key, uint64_t completed) {
  Timing *oldest = NULL;
  for (Timing *timing = pace->timings; timing < pace->timings + COUNT_OF(pace->timings); timing++) {
    if (timing->batch && timing->batch <= completed) {
      double ticks = (double)(int64_t)(timing->ticks[1] - timing->ticks[0]);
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

Parts pace_split(const GpuInfo *device, const Call *call, const Plan *plan, Pace *pace, uint64_t completed) {
  Parts parts = {.count = 1, .groups = plan->groups, .wave_groups = plan->groups};
  if (device->wave_threads == 0)
    return parts;
  double waves = fmax(1, (double)call->cells / device->wave_threads);
  parts.seconds = bound_seconds(call, plan, waves);
  if (parts.seconds < GPU_PART_SECONDS / 4)
    return parts;

  Timing *timing = find_timing(device, pace, magnitudes(call), completed);
  double timed = timing ? timing->wave_seconds * waves : 0, count;
  if (timed > 0) {
    parts.seconds = fmax(timed, fmin(parts.seconds, CAUTION * timed));
    count = fmax(timed / (2 * GPU_PART_SECONDS), fmin(parts.seconds / GPU_PART_SECONDS, waves / EFFICIENT_WAVES));
  } else {
    count = fmin(parts.seconds / GPU_PART_SECONDS,
                 plan->shape.many_cells || call->sized_by ? MOST_GUESSED_PARTS : MOST_PARTS);
  }
  count = ceil(fmin(count, MOST_PARTS));

  parts.wave_groups = (uint32_t)divide_up(device->wave_threads, plan->shape.threads);
  // Invocations that run many cells each are given fewer, so that there is a wave for every part.
  if (plan->shape.many_cells)
    parts.groups = (uint32_t)larger(parts.groups, smaller((uint64_t)count * parts.wave_groups,
                                                          divide_up(call->cells, plan->group_cells)));
  parts.count = (uint32_t)smaller((uint64_t)count, divide_up(parts.groups, parts.wave_groups));
  parts.seconds /= parts.count;

  double now = monotonic_seconds();
  if (timing && !timing->batch && device->features[FEATURE_TIMESTAMPS] &&
      (timed == 0 || now - timing->started_at > TIMING_INTERVAL)) {
    timing->started_at = now;
    timing->waves = waves;
    parts.timing = timing;
  }
  return parts;
}
