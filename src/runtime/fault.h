// Faults that kernels record, and their way to the next wait. Each dispatch has a record of its own, so the
// fault raised is the first in program order, whichever dispatch the device ran first.
#pragma once

#include "gpu/stream.h"
#include "model/records.h"
#include "model/signature.h"
#include "runtime/owned.h"

// Where a dispatch came from.
typedef struct {
  const Site *sites; // numbered from 1
  uint32_t site_count;
  int dimensions;
  int line; // 0 if unknown
  char file[60];
  uint64_t protected_after; // enki.cancel spares it if this batch has finished
  bool is_excused;          // it was stopped before any fault, so a later one may be only the result of that
} Origin;

enum { FAULTS_KEPT = 16 };

// The records of one batch.
typedef struct {
  uint32_t first, count;
  bool is_stopped; // by enki.cancel
} FaultSpan;

typedef struct {
  GpuSpan records;
  // A word for each record. Any fault in a batch sets that of the batch's first. They lie in the host's
  // memory, so that finding no fault takes no read across the bus; the records need atomics, which may not
  // cross it.
  GpuSpan flags;
  Origin *origins; // one for each record
  FaultSpan spans[GPU_MAX_BATCHES];
  uint32_t dispatches;
  struct {
    uint64_t batch;
    Error error;
  } pending[FAULTS_KEPT];
  uint32_t pending_count;
} FaultLog;

static inline GpuSpan fault_log_place(const FaultLog *log, uint32_t record) {
  return span_at(log->records, record * sizeof(FaultRecord));
}

static inline FaultRecord *fault_log_record(const FaultLog *log, uint32_t record) {
  return (FaultRecord *)(void *)log->records.host + record;
}

bool fault_log_create(Context *context, Error *error);
void fault_log_destroy(Context *context);

// Notes a dispatch in the open batch. Returns its number there, and the address of the record that it reports
// to.
uint32_t fault_log_arm(Context *context, const Origin *origin, uint64_t *record);

// Whether a dispatch of this batch, which may still be running, has reported a fault.
bool fault_log_has_seen(const FaultLog *log, const FaultSpan *span, uint32_t record);

// Reads the records of a batch that has just finished.
void fault_log_examine(Context *context, uint64_t batch);

// Fails with the first fault up to `batch`, and forgets the others, which are most likely its consequences.
bool fault_log_raise(FaultLog *log, uint64_t batch, Error *error);
