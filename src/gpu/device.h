// Finding, opening and describing a Vulkan device.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct Gpu Gpu;

// What a device may lack. FEATURE_NAMES holds the names that `enki.device()` and errors show.
typedef enum {
  FEATURE_FLOAT64,
  FEATURE_FLOAT16,
  FEATURE_INT8,
  FEATURE_INT16,
  FEATURE_INT64_ATOMICS,
  FEATURE_SHARED_INT64_ATOMICS,
  FEATURE_FLOAT_ATOMIC_ADD,
  FEATURE_SHARED_FLOAT_ATOMIC_ADD,
  FEATURE_DOUBLE_ATOMIC_ADD,
  FEATURE_SHARED_DOUBLE_ATOMIC_ADD,
  FEATURE_SUBGROUP_VOTE,
  FEATURE_SUBGROUP_ARITHMETIC,
  FEATURE_SUBGROUP_BALLOT,
  FEATURE_SUBGROUP_SHUFFLE,
  FEATURE_SUBGROUP_SHUFFLE_RELATIVE,
  FEATURE_SUBGROUP_CLUSTERED,
  FEATURE_SUBGROUP_QUAD,
  FEATURE_SUBGROUP_EXTENDED_TYPES,
  FEATURE_FENCES, // that order memory without waiting for other invocations
  FEATURE_TIMESTAMPS,
  FEATURE_LIVE_ATOMICS,   // the host and a running kernel see each other's stores
  FEATURE_SHARED_ATOMICS, // and can both update one word without losing updates
  FEATURE_COUNT,
} Feature;

extern const char *const FEATURE_NAMES[FEATURE_COUNT];

// Driver faults that enki must avoid. Zero means that the driver is sound. quirks.c explains each.
typedef struct {
  uint32_t loop_cap;
  uint32_t nesting_cap;
  bool fences_are_barriers;
  bool unmasked_loads;
  bool loses_uniform_addresses;
  bool slow_constant_tables;
  bool mistypes_atomic_operands;
  bool loses_last_turn;
  bool misorders_widened;
  bool skips_narrowing;
  bool folds_float_zeros;
  bool destroying_waits;
  bool lacks_fences;
  bool assumes_finite;
  // These two are as Vulkan allows, and probe.c measures them.
  bool estimates_division; // and square roots, of floats
  bool splits_fma;         // into two roundings
  bool misrounds_halves;   // or flushes them, for all that it promises; Vulkan allows that too
  // These two are not faults, but more than Vulkan promises.
  bool reconverges;
  bool exceeds_allocation_limit;
} GpuQuirks;

enum { GPU_NAME_SIZE = 256, GPU_MAX_DEVICES = 32, GPU_MAX_PUSH_BYTES = 256 };

typedef struct {
  char name[GPU_NAME_SIZE];
  char driver[GPU_NAME_SIZE];
  uint32_t index; // from 1, in the driver's order
  bool is_cpu, is_discrete;
  bool has_steady_subgroups; // every pipeline is sure to get full subgroups, of `subgroup_size`
  bool features[FEATURE_COUNT];
  GpuQuirks quirks;
  uint32_t subgroup_size;
  uint32_t max_threads;      // in one workgroup
  uint32_t resident_threads; // that the whole device runs at once; a guess where the driver does not say
  uint32_t wave_threads;     // the same, but guessed low; 0 for a device that no watchdog times
  uint32_t shared_bytes;
  uint32_t push_bytes;
  uint64_t memory_bytes;
  uint64_t max_allocation;
  double seconds_per_tick;
  double part_seconds; // what one submission should take at most: a tenth of a watchdog's patience
} GpuInfo;

// Describes every usable device, as its driver reports it. Having no driver is not an error here: the count
// is 0.
bool gpu_list(GpuInfo devices[GPU_MAX_DEVICES], uint32_t *count, Error *error);

// `wanted` is NULL for the best device, or "cpu", "gpu", an index, or part of a name.
Gpu *gpu_open(const char *wanted, Error *error);

// All submitted work must have finished, and every buffer and pipeline must be gone.
void gpu_close(Gpu *gpu);

const GpuInfo *gpu_info(const Gpu *gpu);

// Fails at once, without calling the driver, if the device was lost or belongs to a parent process.
bool gpu_usable(const Gpu *gpu, Error *error);

// True in a forked child, where even destroying the device would hang.
bool gpu_is_inherited(const Gpu *gpu);
