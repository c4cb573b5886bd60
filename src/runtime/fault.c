#include "runtime/context.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The same as `enki_FaultRecord` in shaders/fault.glsl.
typedef struct {
  uint32_t claim; // origin << 16 | site, or 0
  uint32_t last_origin;
  int64_t index;
  int32_t length;
  int32_t cell[3], other_cell[3];
  uint32_t dropped_low, dropped_high;
  uint32_t unused[3];
} FaultRecord;

bool fault_log_create(Context *context, Error *error) {
  FaultLog *log = &context->faults;
  const size_t size = GPU_MAX_BATCHES * sizeof(FaultRecord);
  log->origins = calloc(FAULT_ORIGINS, sizeof *log->origins);
  if (!log->origins)
    return FAIL_HOST_MEMORY(error);
  if (!gpu_buffer_create(context->gpu, MEMORY_MAPPED, size, &log->records, error))
    return false;
  memset(log->records.host, 0, size);
  return true;
}

void fault_log_destroy(Context *context) {
  gpu_buffer_destroy(context->gpu, context->faults.records.buffer);
  free(context->faults.origins);
  memset(&context->faults, 0, sizeof context->faults);
}

static size_t record_offset(uint64_t batch) {
  return batch % GPU_MAX_BATCHES * sizeof(FaultRecord);
}

uint32_t fault_log_arm(Context *context, const Origin *origin, uint64_t *record) {
  FaultLog *log = &context->faults;
  uint64_t batch = gpu_last_batch(context->gpu);
  uint32_t number = log->next_origin++ % FAULT_ORIGINS;
  log->origins[number] = *origin;
  log->armed[batch % GPU_MAX_BATCHES] |= origin->site_count > 0;
  *record = log->records.address + record_offset(batch);
  return number;
}

static int show_cell(char *text, size_t size, const int32_t cell[3], int dimensions) {
  if (dimensions == 1)
    return snprintf(text, size, "%d", cell[0]);
  if (dimensions == 2)
    return snprintf(text, size, "(%d, %d)", cell[0], cell[1]);
  return snprintf(text, size, "(%d, %d, %d)", cell[0], cell[1], cell[2]);
}

static int show(char *text, size_t size, char what, const FaultRecord *record, const Origin *origin) {
  switch (what) {
  case SHOW_INDEX:
    return snprintf(text, size, "%" PRId64, record->index);
  case SHOW_LENGTH:
    return snprintf(text, size, "%d", record->length);
  case SHOW_CELL:
    return show_cell(text, size, record->cell, origin->dimensions);
  case SHOW_OTHER_CELL:
    return show_cell(text, size, record->other_cell, origin->dimensions);
  case SHOW_WANTED:
    return snprintf(text, size, "%" PRIu64,
                    ((uint64_t)record->dropped_high << 32 | record->dropped_low) + (uint64_t)record->length);
  default:
    return snprintf(text, size, "%c", what);
  }
}

static void describe(const FaultLog *log, const FaultRecord *record, Error *error) {
  const Origin *origin = &log->origins[(record->claim >> 16) % FAULT_ORIGINS];
  uint32_t number = record->claim & 0xffff;
  if (number == 0 || number > origin->site_count) {
    error_set(error, ERROR_DEVICE, "the device wrote a fault record that makes no sense");
    return;
  }
  const Site *site = &origin->sites[number - 1];
  *error = (Error){.kind = site->kind};
  if (origin->line > 0)
    snprintf(error->place, sizeof error->place, "%s:%d", origin->file, origin->line);
  size_t used = 0;
  for (const char *next = site->text; *next && used < sizeof error->message; next++)
    used += (size_t)show(error->message + used, sizeof error->message - used, *next, record, origin);
}

void fault_log_examine(Context *context, uint64_t batch) {
  FaultLog *log = &context->faults;
  if (!log->armed[batch % GPU_MAX_BATCHES])
    return;
  log->armed[batch % GPU_MAX_BATCHES] = false;
  // Each read may cross the bus, so the usual case reads one word.
  FaultRecord *mapped = (FaultRecord *)(void *)(log->records.host + record_offset(batch));
  if (mapped->claim == 0)
    return;
  FaultRecord record = *mapped;
  *mapped = (FaultRecord){0};
  // With no room left the newest replaces the last, so that a wait for any faulty batch still raises.
  if (log->pending_count < FAULTS_KEPT)
    log->pending_count++;
  log->pending[log->pending_count - 1].batch = batch;
  describe(log, &record, &log->pending[log->pending_count - 1].error);
}

bool fault_log_raise(FaultLog *log, uint64_t batch, Error *error) {
  uint32_t due = 0;
  while (due < log->pending_count && log->pending[due].batch <= batch)
    due++;
  if (due == 0)
    return true;
  *error = log->pending[0].error;
  log->pending_count -= due;
  memmove(log->pending, log->pending + due, log->pending_count * sizeof log->pending[0]);
  return false;
}
