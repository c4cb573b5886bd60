// What each kernel, method and transfer has cost. While no profile is open, each hook returns at once.
#pragma once

#include "gpu/stream.h"
#include "runtime/owned.h"

typedef enum { ROW_KERNEL, ROW_METHOD, ROW_TRANSFER } RowKind;

extern const char *const ROW_KIND_NAMES[];

// Profiles nest, and each counts all that happens within it.
enum { MOST_PROFILES = 8 };

typedef struct {
  uint64_t calls, bytes;
  double device_seconds, compile_seconds;
} Totals;

// A parameter that did not combine.
typedef struct Remark Remark;
struct Remark {
  Remark *next;
  bool is_in[MOST_PROFILES];
  const char *reason;
  char parameter[];
};

typedef struct {
  RowKind kind;
  Totals totals[MOST_PROFILES];
  Remark *remarks;
  const char *place; // of a kernel in its source; or empty
  char name[];
} Row;

typedef struct Span Span;

typedef struct {
  int depth;       // of the open profiles
  bool covers_run; // the outermost is that of ENKI_PROFILE
  Row **rows;
  uint32_t row_count;
  bool has_gaps; // for want of memory

  const char *method; // that is running, and is charged with enki's own kernels and its transfers
  bool has_counted;   // its call
  Row *charged;       // with the commands being recorded
  Span *oldest, *newest, *open;
} Profiler;

// Fails if they nest too deeply.
bool profile_open(Profiler *profiler, Error *error);
// Its totals stay, at the index `depth`, until another opens.
void profile_close(Profiler *profiler);

// Returns whether this is the outermost method, which the caller must then end. The name lasts until then.
bool profile_begin_method(Profiler *profiler, const char *name);
void profile_end_method(Profiler *profiler);

// Chooses the row to charge: that of a kernel of the program's own, or else the method's if one is running.
void profile_choose(Profiler *profiler, RowKind kind, const char *name, const char *place);

// These charge it.
void profile_count(Profiler *profiler, uint64_t bytes);
void profile_add_compiling(Profiler *profiler, double seconds);
void profile_remark(Profiler *profiler, const char *parameter, const char *reason);

// So do these, with the device's time for the commands between them, which then overlap with no others. The
// batch must have room. A second start before the stop does nothing.
void profile_start(Context *context);
void profile_stop(Context *context);

// Charges a pipeline whose making began at that time, by monotonic_seconds.
void profile_add_pipeline(Context *context, const GpuPipeline *pipeline, double started_at);

// Charges the times of the batches up to this one, which have finished.
void profile_collect(Context *context, uint64_t batch);

// No batch may be unfinished.
void profile_destroy(Profiler *profiler);
