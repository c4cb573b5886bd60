#include "runtime/context.h"

#include <stdatomic.h>
#include <string.h>

// A gate costs a small dispatch 1% on NVIDIA, and may cost more elsewhere. So this much unfinished work has
// none, by estimates that err long.
static const double UNGATED_SECONDS = 0.4;

bool stop_wants_gate(Context *context, double seconds) {
  StopLog *log = &context->stops;
  if (log->seconds + seconds > UNGATED_SECONDS)
    return true;
  log->seconds += seconds;
  log->batch_seconds[gpu_last_batch(context->gpu) % GPU_MAX_BATCHES] += seconds;
  return false;
}

static uint32_t armed_last(const Context *context) {
  const FaultSpan *span = &context->faults.spans[gpu_last_batch(context->gpu) % GPU_MAX_BATCHES];
  return span->first + span->count - 1;
}

GpuSpan stop_gate(const Context *context) {
  return span_at(fault_log_place(&context->faults, armed_last(context)), offsetof(FaultRecord, groups));
}

void stop_open_gate(const Context *context, uint32_t groups) {
  uint32_t counts[3];
  gpu_fold_groups(groups, counts);
  memcpy(fault_log_record(&context->faults, armed_last(context))->groups, counts, sizeof counts);
}

// The latest go first, so that the device seldom runs a dispatch on what a skipped one has left.
void stop_unfinished(Context *context) {
  FaultLog *log = &context->faults;
  context->stops.last_batch = gpu_last_batch(context->gpu);
  for (uint64_t batch = context->stops.last_batch; batch > context->retired_batch; batch--) {
    FaultSpan *span = &log->spans[batch % GPU_MAX_BATCHES];
    for (uint32_t i = span->first + span->count; i-- > span->first;) {
      volatile FaultRecord *record = fault_log_record(log, i);
      Origin *origin = &log->origins[i];
      if (origin->protected_after <= context->retired_batch)
        continue;
      origin->is_excused = origin->is_excused || !fault_log_has_seen(log, span, i);
      span->is_stopped = true;
      record->groups[0] = 0;
      record->is_stopped = 1;
    }
  }
  // Stores to a GPU's memory wait in the CPU's buffers until a fence.
  atomic_thread_fence(memory_order_seq_cst);
}

void stop_forget(StopLog *log, uint64_t batch) {
  log->seconds -= log->batch_seconds[batch % GPU_MAX_BATCHES];
  log->batch_seconds[batch % GPU_MAX_BATCHES] = 0;
}
