// How the host learns that batches have finished.
//
// A batch ends by signalling the timeline, unless signals are costly. Then most small batches are quiet: they
// set an event instead. The host can poll an event, but cannot sleep on it. Nor does Vulkan count a batch as
// over by its event, so what the batch used is a leftover until a later signal confirms that.
#include "base/clock.h"
#include "gpu/batch.h"

#include <math.h>
#include <time.h>

// Sleeping adds about 30 µs to a round trip, so a wait polls first. A CPU device needs the core itself.
static const double GPU_POLL_SECONDS = 500e-6, CPU_POLL_SECONDS = 20e-6;
// How long Ctrl-C can go unnoticed.
static const double SLEEP_SECONDS = 0.05;
// A wait whose batch no signal will announce sleeps for this share of its time so far, and looks again.
static const double QUIET_SLEEP_SHARE = 1.0 / 16;

// The most between two signals, counting one more for each batch. That bounds the command buffers left over.
enum { MOST_QUIET_COMMANDS = 128 };

static Batch *running(const Stream *stream, uint64_t number) {
  return stream->running[number % GPU_MAX_BATCHES];
}

void gpu_set_interrupt_check(Gpu *gpu, bool (*interrupted)(void *), void *data) {
  gpu->stream.interrupted = interrupted;
  gpu->stream.interrupted_data = data;
}

uint64_t gpu_completed(const Gpu *gpu) {
  return gpu->stream.completed;
}

uint32_t gpu_unfinished_commands(const Gpu *gpu) {
  return gpu->stream.unfinished_commands;
}

void progress_end_batch(Gpu *gpu, Batch *batch) {
  Stream *stream = &gpu->stream;
  uint32_t commands = stream->quiet_commands + batch->command_count + 1;
  batch->is_quiet = gpu->adapter.has_costly_signals && batch->part_count == 1 &&
                    commands <= MOST_QUIET_COMMANDS && batch_end_with_event(gpu, batch);
  stream->quiet_commands = batch->is_quiet ? commands : 0;
}

static void confirm(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  stream->is_unconfirmed = false;
  while (stream->leftovers) {
    Leftover *leftover = stream->leftovers;
    stream->leftovers = leftover->next;
    leftover->dispose(gpu, leftover);
  }
}

void gpu_wait_idle(Gpu *gpu) {
  vkDeviceWaitIdle(gpu->device);
  confirm(gpu);
}

// Sees to it that the batches submitted so far are confirmed as soon as they finish. Where that cannot be
// done, the next signal confirms them.
static void hasten_confirmation(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  // A failed submission has left work in the queue that belongs to no submitted batch.
  if (stream->open && stream->open->parts_submitted > 0)
    return;
  Batch *last = running(stream, stream->submitted);
  if (stream->completed == stream->submitted) {
    gpu_wait_idle(gpu);
  } else if (last->is_quiet && stream_submit(gpu, VK_NULL_HANDLE, stream->submitted) >= 0) {
    last->is_quiet = false;
  }
}

static void dispose_once_confirmed(Gpu *gpu, Leftover *leftover, Dispose *dispose) {
  Stream *stream = &gpu->stream;
  if (!stream->is_unconfirmed) {
    dispose(gpu, leftover);
    return;
  }
  *leftover = (Leftover){stream->leftovers, dispose};
  stream->leftovers = leftover;
}

void progress_dispose(Gpu *gpu, Leftover *leftover, Dispose *dispose) {
  if (gpu->stream.is_unconfirmed)
    hasten_confirmation(gpu);
  dispose_once_confirmed(gpu, leftover, dispose);
}

static bool finish_next(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  Batch *batch = running(stream, stream->completed + 1);
  if (batch->timestamps.count > 0 && !timestamps_read(gpu, &batch->timestamps, batch->submitted_at, error))
    return false;
  stream->unfinished_commands -= batch->command_count;
  stream->completed++;
  dispose_once_confirmed(gpu, &batch->leftover, batch_recycle);
  return true;
}

static bool poll_timeline(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  uint64_t reached;
  VkResult result = vkGetSemaphoreCounterValue(gpu->device, stream->timeline, &reached);
  // Some drivers announce a lost device by signalling the largest value.
  if (result >= 0 && reached > stream->submitted)
    result = VK_ERROR_DEVICE_LOST;
  bool ok = vulkan_ok(gpu, result, "waiting", error);
  if (ok && reached > stream->completed)
    confirm(gpu);
  while (ok && reached > stream->completed)
    ok = finish_next(gpu, error);
  return ok;
}

static bool poll_events(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  while (stream->completed < stream->submitted && running(stream, stream->completed + 1)->is_quiet) {
    VkResult status = vkGetEventStatus(gpu->device, running(stream, stream->completed + 1)->event);
    if (status != VK_EVENT_SET)
      return vulkan_ok(gpu, status, "waiting", error);
    stream->is_unconfirmed = true;
    if (!finish_next(gpu, error))
      return false;
  }
  return true;
}

bool gpu_poll(Gpu *gpu, Error *error) {
  return gpu->stream.completed == gpu->stream.submitted ||
         (poll_timeline(gpu, error) && poll_events(gpu, error));
}

static VkResult sleep_until(const Gpu *gpu, uint64_t signal, uint64_t nanoseconds) {
  VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                              .semaphoreCount = 1,
                              .pSemaphores = &gpu->stream.timeline,
                              .pValues = &signal};
  return vkWaitSemaphores(gpu->device, &wait, nanoseconds);
}

// Until the first signal that covers the batch, at most.
static VkResult sleep_towards(Gpu *gpu, uint64_t batch, double waited, double seconds) {
  hasten_confirmation(gpu);
  uint64_t signal = batch;
  while (signal <= gpu->stream.submitted && running(&gpu->stream, signal)->is_quiet)
    signal++;
  if (signal > batch)
    seconds = fmin(seconds, waited * QUIET_SLEEP_SHARE);
  return sleep_until(gpu, signal, (uint64_t)(1e9 * seconds));
}

bool gpu_wait(Gpu *gpu, uint64_t batch, double seconds, WaitMode mode, Error *error) {
  Stream *stream = &gpu->stream;
  if (batch <= stream->completed)
    return true;
  if (batch > stream->submitted && !gpu_submit(gpu, error))
    return false;
  // Beginning a command buffer takes most of a microsecond, which costs nothing now. If it fails, the next
  // call that needs one tries again.
  Error ignored;
  (void)batch_make_ready(gpu, &ignored);
  double start = monotonic_seconds();
  double poll_seconds = gpu->adapter.info.is_cpu ? CPU_POLL_SECONDS : GPU_POLL_SECONDS;
  while (gpu_poll(gpu, error)) {
    double waited = monotonic_seconds() - start;
    if (stream->completed >= batch || waited >= seconds)
      return true;
    if (waited < poll_seconds)
      continue;
    if (mode == WAIT_INTERRUPTIBLE && stream->interrupted && stream->interrupted(stream->interrupted_data))
      return FAIL(error, ERROR_INTERRUPTED, "interrupted!");
    VkResult slept = sleep_towards(gpu, batch, waited, fmin(SLEEP_SECONDS, seconds - waited));
    if (!vulkan_ok(gpu, slept, "waiting", error))
      return false;
  }
  return false;
}

void gpu_drain(const Gpu *gpu) {
  VkEvent event = gpu->stream.last_event;
  sleep_until(gpu, gpu->stream.last_signal, UINT64_MAX);
  while (event && vkGetEventStatus(gpu->device, event) == VK_EVENT_RESET)
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}
