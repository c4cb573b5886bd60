#include "os/clock.h"
#include "runtime/context.h"

#include <stdlib.h>
#include <string.h>

const char *const ROW_KIND_NAMES[] = {
    [ROW_KERNEL] = "kernel", [ROW_METHOD] = "method", [ROW_TRANSFER] = "transfer"};

// Commands between two timestamps.
struct Span {
  Span *next;
  Row *row;
  int depth; // it counts in the profiles below this
  bool is_compiling;
  uint64_t batch;
  uint64_t ticks[2];
};

bool profile_open(Profiler *profiler, Error *error) {
  if (profiler->depth == MOST_PROFILES)
    return FAIL(error, ERROR_LIMIT, "profiles nest %d deep at most", MOST_PROFILES);
  for (uint32_t i = 0; i < profiler->row_count; i++) {
    profiler->rows[i]->totals[profiler->depth] = (Totals){0};
    for (Remark *remark = profiler->rows[i]->remarks; remark; remark = remark->next)
      remark->is_in[profiler->depth] = false;
  }
  profiler->has_gaps &= profiler->depth > 0;
  profiler->depth++;
  return true;
}

void profile_close(Profiler *profiler) {
  profiler->depth--;
  for (Span *span = profiler->oldest; span; span = span->next)
    span->depth = span->depth < profiler->depth ? span->depth : profiler->depth;
}

bool profile_begin_method(Profiler *profiler, const char *name) {
  if (profiler->depth == 0 || profiler->method)
    return false;
  profiler->method = name;
  profiler->has_counted = false;
  return true;
}

void profile_end_method(Profiler *profiler) {
  profiler->method = NULL;
}

static Row *row_of(Profiler *profiler, RowKind kind, const char *name, const char *place) {
  for (uint32_t i = profiler->row_count; i-- > 0;)
    if (profiler->rows[i]->kind == kind && strcmp(profiler->rows[i]->name, name) == 0 &&
        strcmp(profiler->rows[i]->place, place) == 0)
      return profiler->rows[i];
  Row **longer = (Row **)realloc((void *)profiler->rows, (profiler->row_count + 1) * sizeof(Row *));
  profiler->rows = longer ? longer : profiler->rows;
  size_t size = strlen(name) + 1, place_size = strlen(place) + 1;
  Row *row = longer ? calloc(1, sizeof *row + size + place_size) : NULL;
  profiler->has_gaps |= !row;
  if (!row)
    return NULL;
  row->kind = kind;
  memcpy(row->name, name, size);
  row->place = memcpy(row->name + size, place, place_size);
  return longer[profiler->row_count++] = row;
}

void profile_choose(Profiler *profiler, RowKind kind, const char *name, const char *place) {
  if (profiler->depth == 0)
    return;
  bool is_part = profiler->method && kind != ROW_KERNEL;
  profiler->charged = row_of(profiler, is_part ? ROW_METHOD : kind, is_part ? profiler->method : name,
                             kind == ROW_KERNEL ? place : "");
}

static void charge(Row *row, int depth, Totals more) {
  for (Totals *totals = row ? row->totals : NULL; row && totals < row->totals + depth; totals++)
    *totals = (Totals){totals->calls + more.calls, totals->bytes + more.bytes,
                       totals->device_seconds + more.device_seconds,
                       totals->compile_seconds + more.compile_seconds};
}

void profile_count(Profiler *profiler, uint64_t bytes) {
  if (profiler->depth == 0)
    return;
  bool is_part = profiler->method && profiler->charged && profiler->charged->kind == ROW_METHOD;
  charge(profiler->charged, profiler->depth,
         is_part ? (Totals){.calls = !profiler->has_counted} : (Totals){.calls = 1, .bytes = bytes});
  profiler->has_counted |= is_part;
}

void profile_add_compiling(Profiler *profiler, double seconds) {
  charge(profiler->charged, profiler->depth, (Totals){.compile_seconds = seconds});
}

static Remark *new_remark(const char *parameter, const char *reason) {
  size_t sizes[] = {strlen(parameter) + 1, strlen(reason) + 1};
  Remark *remark = calloc(1, sizeof *remark + sizes[0] + sizes[1]);
  if (remark) {
    memcpy(remark->parameter, parameter, sizes[0]);
    remark->reason = memcpy(remark->parameter + sizes[0], reason, sizes[1]);
  }
  return remark;
}

void profile_remark(Profiler *profiler, const char *parameter, const char *reason) {
  if (!profiler->charged)
    return;
  Remark **link = &profiler->charged->remarks;
  while (*link && (strcmp((*link)->parameter, parameter) != 0 || strcmp((*link)->reason, reason) != 0))
    link = &(*link)->next;
  *link = *link ? *link : new_remark(parameter, reason);
  profiler->has_gaps |= !*link;
  for (int level = 0; *link && level < profiler->depth; level++)
    (*link)->is_in[level] = true;
}

void profile_start(Context *context) {
  Profiler *profiler = &context->profiler;
  if (profiler->depth == 0 || profiler->open || !context->device->features[FEATURE_TIMESTAMPS])
    return;
  Span *span = malloc(sizeof *span);
  Error ignored;
  if (span)
    *span = (Span){.row = profiler->charged, .depth = profiler->depth};
  if (!span || !gpu_record_timestamp(context->gpu, &span->ticks[0], &ignored)) {
    profiler->has_gaps = true;
    free(span);
    return;
  }
  gpu_record_barrier(context->gpu);
  profiler->open = span;
}

void profile_stop(Context *context) {
  Profiler *profiler = &context->profiler;
  Span *span = profiler->open;
  if (!span)
    return;
  gpu_record_closing_timestamp(context->gpu, &span->ticks[1]);
  span->batch = gpu_last_batch(context->gpu);
  *(profiler->oldest ? &profiler->newest->next : &profiler->oldest) = span;
  profiler->newest = span;
  profiler->open = NULL;
}

// A CPU's driver compiles as a pipeline first runs, so this runs it on no cells, unless that would end a
// streak.
void profile_add_pipeline(Context *context, const GpuPipeline *pipeline, double started_at) {
  static const uint8_t NO_ARGUMENTS[GPU_MAX_PUSH_BYTES];
  Profiler *profiler = &context->profiler;
  Error ignored;
  profile_add_compiling(profiler, monotonic_seconds() - started_at);
  if (profiler->depth == 0 || !context->device->is_cpu || gpu_has_put_off(context->gpu) ||
      !gpu_make_room(context->gpu, 1, &ignored))
    return;
  profile_start(context);
  if (profiler->open)
    profiler->open->is_compiling = true;
  gpu_record_dispatch(context->gpu, pipeline, NO_ARGUMENTS, context->device->push_bytes, 0);
  profile_stop(context);
}

void profile_collect(Context *context, uint64_t batch) {
  Profiler *profiler = &context->profiler;
  for (Span *span; (span = profiler->oldest) && span->batch <= batch; free(span)) {
    double seconds = (double)(int64_t)(span->ticks[1] - span->ticks[0]) * context->device->seconds_per_tick;
    charge(span->row, span->depth,
           span->is_compiling ? (Totals){.compile_seconds = seconds} : (Totals){.device_seconds = seconds});
    profiler->oldest = span->next;
  }
}

void profile_destroy(Profiler *profiler) {
  for (Span *span; (span = profiler->oldest); free(span))
    profiler->oldest = span->next;
  for (uint32_t i = 0; i < profiler->row_count; i++) {
    for (Remark *remark; (remark = profiler->rows[i]->remarks); free(remark))
      profiler->rows[i]->remarks = remark->next;
    free(profiler->rows[i]);
  }
  free((void *)profiler->rows);
  *profiler = (Profiler){0};
}
