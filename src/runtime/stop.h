// How enki.cancel reaches dispatches that the device already has. Both ways go through a dispatch's record
// (see fault.h), which the host can write at any time:
//
// - A long loop looks at its `is_stopped`: see compiler/passes/polls.c.
// - A gated dispatch takes its workgroups from its `groups`, and so is skipped if those are zeroed in time.
//
// Nothing else is skipped, so copies and fills still happen, and a ledger is still settled.
#pragma once

#include "runtime/fault.h"

typedef struct {
  double batch_seconds[GPU_MAX_BATCHES]; // what the dispatches that are not gated may take, by batch
  double seconds;                        // and in all unfinished ones
  uint64_t last_batch;                   // that was stopped
} StopLog;

// Whether the next dispatch, which may take this long even if it is stopped, is to be gated.
bool stop_wants_gate(Context *context, double seconds);

// The `groups` of the dispatch that was armed last.
GpuSpan stop_gate(const Context *context);

// Writes them.
void stop_open_gate(const Context *context, uint32_t groups);

// Stops every dispatch in an unfinished batch, unless its origin protects it. The open batch must be
// submitted next.
void stop_unfinished(Context *context);

// The batch has finished.
void stop_forget(StopLog *log, uint64_t batch);
