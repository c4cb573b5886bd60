#include "runtime/context.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A batch starts within the ring, and runs straight on past its end.
enum { RING = GPU_MAX_UNFINISHED_COMMANDS, RECORDS = RING + GPU_BATCH_COMMANDS };

static uint32_t *flag_of(const FaultLog *log, uint32_t record) {
  return (uint32_t *)(void *)log->flags.host + record;
}

static void clear_records(FaultLog *log, uint32_t first, uint32_t count) {
  for (uint32_t i = first; i < first + count; i++) {
    *fault_log_record(log, i) = (FaultRecord){.flag = log->flags.address + i * sizeof(uint32_t)};
    *flag_of(log, i) = 0;
  }
}

bool fault_log_create(Context *context, Error *error) {
  FaultLog *log = &context->faults;
  log->origins = calloc(RECORDS, sizeof *log->origins);
  if (!log->origins)
    return FAIL_HOST_MEMORY(error);
  if (!gpu_buffer_create(context->gpu, MEMORY_MAPPED, RECORDS * sizeof(FaultRecord), &log->records, error) ||
      !gpu_buffer_create(context->gpu, MEMORY_HOST, RECORDS * sizeof(uint32_t), &log->flags, error))
    return false;
  clear_records(log, 0, RECORDS);
  return true;
}

void fault_log_destroy(Context *context) {
  gpu_buffer_destroy(context->gpu, context->faults.records.buffer);
  gpu_buffer_destroy(context->gpu, context->faults.flags.buffer);
  free(context->faults.origins);
  memset(&context->faults, 0, sizeof context->faults);
}

uint32_t fault_log_arm(Context *context, const Origin *origin, uint64_t *record) {
  FaultLog *log = &context->faults;
  FaultSpan *span = &log->spans[gpu_last_batch(context->gpu) % GPU_MAX_BATCHES];
  if (span->count == 0)
    span->first = log->dispatches % RING;
  log->dispatches++;
  log->origins[span->first + span->count] = *origin;
  *record = fault_log_place(log, span->first + span->count).address;
  return span->count++;
}

static int show_cell(char *text, size_t size, const int32_t cell[3], int dimensions) {
  if (dimensions == 1)
    return snprintf(text, size, "%d", cell[0]);
  if (dimensions == 2)
    return snprintf(text, size, "(%d, %d)", cell[0], cell[1]);
  return snprintf(text, size, "(%d, %d, %d)", cell[0], cell[1], cell[2]);
}

static int show(char *text, size_t size, char what, const FaultRecord *record, const Origin *origin) {
  if (what == *SHOW_INDEX)
    return snprintf(text, size, "%" PRId64, record->index);
  if (what == *SHOW_LENGTH)
    return snprintf(text, size, "%d", record->length);
  if (what == *SHOW_CELL || what == *SHOW_OTHER_CELL)
    return show_cell(text, size, what == *SHOW_CELL ? record->cell : record->other_cell, origin->dimensions);
  if (what == *SHOW_WANTED)
    return snprintf(text, size, "%" PRIu64,
                    ((uint64_t)record->dropped_high << 32 | record->dropped_low) + (uint64_t)record->length);
  return snprintf(text, size, "%c", what);
}

static void describe(const Origin *origin, const FaultRecord *record, Error *error) {
  uint32_t number = record->claim;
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

bool fault_log_has_seen(const FaultLog *log, const FaultSpan *span, uint32_t record) {
  return *flag_of(log, span->first) && fault_log_record(log, record)->claim != 0;
}

void fault_log_examine(Context *context, uint64_t batch) {
  FaultLog *log = &context->faults;
  FaultSpan span = log->spans[batch % GPU_MAX_BATCHES];
  log->spans[batch % GPU_MAX_BATCHES] = (FaultSpan){0};
  if (span.count == 0 || !(span.is_stopped || *flag_of(log, span.first)))
    return;
  uint32_t first = span.first, end = span.first + span.count;
  while (first < end && (log->origins[first].is_excused || !fault_log_has_seen(log, &span, first)))
    first++;
  FaultRecord record = first < end ? *fault_log_record(log, first) : (FaultRecord){0};
  clear_records(log, span.first, span.count);
  if (first == end && span.is_stopped)
    return;
  // With no room left the newest replaces the last, so that a wait for any faulty batch still raises.
  if (log->pending_count < FAULTS_KEPT)
    log->pending_count++;
  log->pending[log->pending_count - 1].batch = batch;
  describe(&log->origins[first < end ? first : span.first], &record,
           &log->pending[log->pending_count - 1].error);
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
