// Keeps long work clear of the system's watchdog. A dispatch that may take long is recorded as several parts,
// each a run of its workgroups, which go to the device in submissions of their own. enki.cancel can skip
// the parts that have not started, and for that a CPU has them too.
//
// A kernel's source bounds its time unless it has an open loop or a retry. Beyond that, only its earlier runs
// tell. Until one has been timed, a part is a wave of workgroups, or a few.
#pragma once

#include "gpu/stream.h"
#include "runtime/plan.h"

// A run of one pipeline, with arguments of one magnitude.
typedef struct {
  uint64_t key;        // of those magnitudes; 0 if the entry is unused
  double wave_seconds; // 0 until the first run has finished
  double started_at;   // on the host's clock
  uint64_t batch;      // of a run that is being timed, or 0
  uint64_t ticks[2];
  double waves;
} Timing;

typedef struct {
  Timing timings[8];
} Pace;

enum { MOST_PARTS = 880 };

typedef struct {
  uint32_t count;
  uint32_t groups;        // in all the parts, which is at least the plan's number
  uint32_t wave_groups;   // a part is not worth fewer
  double seconds;         // that each part may take
  double stopped_seconds; // that all may take after enki.cancel, if none is skipped
  Timing *timing;         // whose `ticks` and `batch` this run is to fill, or NULL
  uint64_t awaits;        // a batch to wait for before asking again, or 0
} Parts;

// How far the device has got.
typedef struct {
  uint64_t completed; // batch
  uint64_t stopped;   // the last batch that enki.cancel cut short
  uint32_t unfinished_commands;
} Backlog;

Parts pace_split(const GpuInfo *device, const Call *call, const Plan *plan, Pace *pace, Backlog backlog);
