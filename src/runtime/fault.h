// Faults that kernels record, and their way to the next wait. Each batch has a record of its own, so waiting
// for one flow neither reveals nor hides the fault of a later one.
#pragma once

#include "gpu/stream.h"
#include "runtime/owned.h"

// A place in a kernel that can fault or print. In a fault's `text`, these bytes stand for recorded values;
// a print's text is its format.
enum { SHOW_INDEX = 1, SHOW_LENGTH, SHOW_CELL, SHOW_OTHER_CELL, SHOW_WANTED };

typedef struct {
  ErrorKind kind;
  const char *text;
} Site;

// Where a dispatch came from.
typedef struct {
  const Site *sites; // numbered from 1
  uint32_t site_count;
  int dimensions;
  int line; // 0 if unknown
  char file[60];
} Origin;

// Larger than the number of unfinished dispatches can be. An origin's number takes 15 bits of a claim.
enum { FAULT_ORIGINS = 2 * GPU_MAX_UNFINISHED_COMMANDS, FAULTS_KEPT = 16 };

typedef struct {
  GpuSpan records;
  bool armed[GPU_MAX_BATCHES];
  Origin *origins;
  uint32_t next_origin;
  struct {
    uint64_t batch;
    Error error;
  } pending[FAULTS_KEPT];
  uint32_t pending_count;
} FaultLog;

bool fault_log_create(Context *context, Error *error);
void fault_log_destroy(Context *context);

// Notes a dispatch in the open batch. Returns its number, and the address of the record that it reports to.
uint32_t fault_log_arm(Context *context, const Origin *origin, uint64_t *record);

// Reads the record of a batch that has just finished.
void fault_log_examine(Context *context, uint64_t batch);

// Fails with the first fault up to `batch`, and forgets the others, which are most likely its consequences.
bool fault_log_raise(FaultLog *log, uint64_t batch, Error *error);
