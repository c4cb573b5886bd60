#include "runtime/context.h"

#include "base/numbers.h"
#include "gpu/shader.h"
#include "os/interrupt.h"
#include "runtime/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void destroy_device(Context *context) {
  gpu_wait_idle(context->gpu);
  owned_destroy_all(context);
  gpu_pool_trim(&context->resources);
  gpu_pool_trim(&context->scratch);
  builtins_destroy(context->gpu, &context->builtins);
  print_log_destroy(context);
  fault_log_destroy(context);
  profile_destroy(&context->profiler);
  gpu_close(context->gpu);
  context->gpu = NULL;
}

static void print_line(void *file, const char *line) {
  fprintf(file, "%s\n", line);
}

// Waits for submitted work, then prints the output and the fault that nothing waited for, and any profile of
// the whole run.
static void report_unawaited(Context *context) {
  Error error;
  if (!gpu_usable(context->gpu, &error))
    return;
  context->quiet_depth = 0;
  gpu_set_interrupt_check(context->gpu, NULL, NULL);
  bool was_interrupted = interrupt_count() != context->known_interrupts;
  if ((was_interrupted && !context_cancel(context, &error)) || !context_wait(context, &error))
    fprintf(stderr, "%s%senki[%s]: %s\n", error.place, error.place[0] ? ": " : "",
            ERROR_KIND_NAMES[error.kind], error.message);
  Profiler *profiler = &context->profiler;
  if (profiler->covers_run)
    report_write(profiler, 0, report_sort(profiler, 0), print_line, stderr);
  profiler->covers_run = false;
}

static void finish_at_exit(void *data, bool is_own_thread) {
  Context *context = data;
  if (!context_is_ours(context))
    return;
  // Another thread may be in the middle of a call on its own context.
  if (is_own_thread)
    report_unawaited(context);
  else
    gpu_drain(context->gpu);
}

// The driver may still be compiling. But a kernel may be waiting for one of the host's own exit handlers.
static bool must_finish_early(void *data) {
  const Context *context = data;
  return context_is_ours(context) && !gpu_may_await_host(context->gpu);
}

static bool open_device(Context *context, Error *error) {
  const char *wanted = context->wanted_device[0] ? context->wanted_device : getenv("ENKI_DEVICE");
  shader_warm_up();
  Gpu *gpu = gpu_open(wanted && wanted[0] ? wanted : NULL, error);
  shader_await_warm_up();
  if (!gpu)
    return false;
  context->gpu = gpu;
  context->device = gpu_info(gpu);
  // The system overcommits a CPU device's memory, and would kill the process rather than refuse it.
  uint64_t default_limit = context->device->is_cpu ? context->device->memory_bytes / 4 * 3 : UINT64_MAX / 2;
  context->resources =
      (GpuPool){.gpu = gpu, .limit = context->memory_limit ? context->memory_limit : default_limit};
  context->scratch =
      (GpuPool){.gpu = gpu, .limit = larger(default_limit, context->resources.limit), .most_idle = 256 * MIB};
  // Keeping some spares a loop that makes and drops large temporaries from paying the driver each time.
  context->resources.most_idle = context->device->memory_bytes / 16;
  owned_list_init(&context->referenced);
  owned_list_init(&context->released);
  context->exit =
      (ExitWatch){.finish = finish_at_exit, .must_finish_early = must_finish_early, .data = context};
  if (!fault_log_create(context, error) || !exit_watch(&context->exit, error)) {
    destroy_device(context);
    return false;
  }
  gpu_set_interrupt_check(gpu, context->interrupted, context->interrupted_data);
  interrupt_watch();
  context->known_interrupts = interrupt_count();
  const char *profiling = getenv("ENKI_PROFILE");
  context->profiler.covers_run = profiling && profiling[0] && strcmp(profiling, "0") != 0;
  return !context->profiler.covers_run || profile_open(&context->profiler, error);
}

bool context_enter(Context *context, Error *error) {
  if (context->gpu)
    return gpu_usable(context->gpu, error);
  if (context->closed)
    return FAIL(error, ERROR_DEVICE, "enki has shut down, because its Lua state is closing");
  return open_device(context, error);
}

bool context_is_ours(const Context *context) {
  return context->gpu && !gpu_is_inherited(context->gpu);
}

void context_close(Context *context) {
  if (context->gpu)
    exit_unwatch(&context->exit);
  if (context_is_ours(context)) {
    report_unawaited(context);
    destroy_device(context);
  }
  context->gpu = NULL;
  context->closed = true;
}

// A fault's message needs its kernel, so faults are read before anything is destroyed.
static void retire(Context *context) {
  if (context->retired_batch == gpu_completed(context->gpu))
    return;
  while (context->retired_batch < gpu_completed(context->gpu)) {
    fault_log_examine(context, ++context->retired_batch);
    stop_forget(&context->stops, context->retired_batch);
  }
  profile_collect(context, context->retired_batch);
  owned_sweep(context);
}

bool context_prepare(Context *context, uint32_t commands, Error *error) {
  bool ready = gpu_make_room(context->gpu, commands, error);
  retire(context);
  return ready;
}

bool context_launch(Context *context, Error *error) {
  return context->flow_depth > 0 || gpu_launch(context->gpu, error) || error->kind == ERROR_MEMORY;
}

bool context_launch_flow(Context *context, Error *error) {
  return context->flow_depth > 0 || gpu_submit(context->gpu, error) || error->kind == ERROR_MEMORY;
}

bool context_poll(Context *context, Error *error) {
  bool polled = gpu_poll(context->gpu, error);
  retire(context);
  return polled;
}

bool context_settle(Context *context, uint64_t batch, WaitMode mode, Error *error) {
  bool waited = gpu_wait(context->gpu, batch, INFINITY, mode, error);
  retire(context);
  return waited;
}

bool context_wait_for(Context *context, uint64_t batch, double seconds, Error *error) {
  bool waited = gpu_wait(context->gpu, batch, seconds, WAIT_INTERRUPTIBLE, error);
  retire(context);
  if (!waited || context->retired_batch < batch)
    return waited;
  if (context->retired_batch == gpu_last_batch(context->gpu))
    context->known_interrupts = interrupt_count();
  print_log_flush(context, context->retired_batch);
  return context->quiet_depth > 0 || fault_log_raise(&context->faults, batch, error);
}

bool context_wait(Context *context, Error *error) {
  return context_wait_for(context, gpu_last_batch(context->gpu), INFINITY, error);
}

bool context_cancel(Context *context, Error *error) {
  if (!context_poll(context, error))
    return false;
  stop_unfinished(context);
  context->quiet_depth++;
  bool has_ended = context_wait(context, error);
  context->quiet_depth--;
  return has_ended;
}

void context_drop_ledger(Context *context) {
  Storage *ledger = context->ledger;
  context->ledger = NULL;
  context->ledger_bytes = 0;
  if (ledger)
    owned_release(context, (Owned *)ledger);
}

bool context_reclaim(Context *context, Error *error) {
  context_drop_ledger(context);
  if (!context_settle(context, gpu_last_batch(context->gpu), WAIT_INTERRUPTIBLE, error))
    return false;
  gpu_pool_trim(&context->resources);
  gpu_pool_trim(&context->scratch);
  return true;
}
