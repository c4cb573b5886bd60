// How the host learns that batches have finished.
//
// A batch ends by signalling the timeline, unless signals are costly. Then most small batches are quiet: they
// set an event instead. The host can poll an event, but cannot sleep on it. Nor does Vulkan count a batch as
// over by its event, so its command buffer is not reused, and no buffer or pipeline is destroyed, until a
// signal confirms that. Only batches expected to be brief lie between a quiet one and the next signal.
#include "gpu/batch.h"
#include "os/clock.h"

#include <math.h>

// Sleeping adds about 0.1 ms to a round trip, so a wait polls first. A CPU device needs the core itself.
static const double GPU_POLL_SECONDS = 500e-6, CPU_POLL_SECONDS = 20e-6;
// A lull in the forecast is slept through only if it is this long. NVIDIA's driver polls through a shorter
// sleep.
static const double SHORTEST_LULL = 1e-3;
// How long Ctrl-C can go unnoticed.
static const double SLEEP_SECONDS = 0.05;
// A wait whose batch no signal will announce sleeps for this share of its time so far, and looks again.
static const double QUIET_SLEEP_SHARE = 1.0 / 16;

// The most between two signals. Each batch counts as one more command, which bounds the unconfirmed ones.
static const double BRIEF_SECONDS = 0.05;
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

bool progress_is_brief(const Stream *stream) {
  const Batch *batch = stream->open;
  return batch->part_count == 1 && batch->expected_seconds <= BRIEF_SECONDS &&
         stream->last_awaiting_host <= stream->submitted;
}

void progress_end_batch(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  Batch *batch = stream->open;
  stream->quiet_commands += batch->command_count + 1;
  stream->quiet_seconds += batch->expected_seconds;
  batch->is_quiet = gpu->adapter.has_costly_signals && progress_is_brief(stream) &&
                    stream->quiet_commands <= MOST_QUIET_COMMANDS && stream->quiet_seconds <= BRIEF_SECONDS &&
                    batch_end_with_event(gpu, batch);
  if (!batch->is_quiet) {
    stream->quiet_commands = 0;
    stream->quiet_seconds = 0;
  }
}

static VkResult signal_last_batch(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  Batch *last = running(stream, stream->submitted);
  bool is_confirmed = stream->completed == stream->submitted && !stream->unconfirmed;
  if (is_confirmed || !last->is_quiet)
    return VK_SUCCESS;
  VkResult result = stream_submit(gpu, VK_NULL_HANDLE, stream->submitted);
  last->is_quiet = result < 0;
  return result;
}

VkResult progress_precede_batch(Gpu *gpu) {
  return progress_is_brief(&gpu->stream) ? VK_SUCCESS : signal_last_batch(gpu);
}

// The first that covers a running or unconfirmed batch. It is past `submitted` if there is none yet.
static uint64_t next_signal(const Stream *stream, uint64_t batch) {
  while (batch <= stream->submitted && running(stream, batch)->is_quiet)
    batch++;
  return batch;
}

static VkResult sleep_until(const Gpu *gpu, uint64_t signal, uint64_t nanoseconds) {
  VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                              .semaphoreCount = 1,
                              .pSemaphores = &gpu->stream.timeline,
                              .pValues = &signal};
  return vkWaitSemaphores(gpu->device, &wait, nanoseconds);
}

static void recycle_unconfirmed(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  while (stream->unconfirmed) {
    Batch *batch = stream->unconfirmed;
    stream->unconfirmed = batch->next;
    batch_recycle(gpu, batch);
  }
}

void gpu_wait_idle(Gpu *gpu) {
  launch_held(gpu);
  vkDeviceWaitIdle(gpu->device);
  recycle_unconfirmed(gpu);
}

// A wait that fails does no harm, because the commands in question have run. The next one reports the cause.
void progress_confirm(Gpu *gpu) {
  if (!gpu->stream.unconfirmed)
    return;
  launch_held(gpu);
  uint64_t signal = next_signal(&gpu->stream, gpu->stream.completed);
  if (signal > gpu->stream.submitted)
    vkDeviceWaitIdle(gpu->device);
  else
    sleep_until(gpu, signal, UINT64_MAX);
  recycle_unconfirmed(gpu);
}

static bool finish_next(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  Batch *batch = running(stream, stream->completed + 1);
  if (batch->timestamps.count > 0 && !timestamps_read(gpu, &batch->timestamps, batch->submitted_at, error))
    return false;
  stream->unfinished_commands -= batch->command_count;
  stream->completed++;
  batch->next = stream->unconfirmed;
  stream->unconfirmed = batch;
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
  while (ok && reached > stream->completed)
    ok = finish_next(gpu, error);
  if (result >= 0 && reached >= stream->completed)
    recycle_unconfirmed(gpu);
  return ok;
}

static bool poll_events(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  while (stream->completed < stream->submitted && running(stream, stream->completed + 1)->is_quiet) {
    VkResult status = vkGetEventStatus(gpu->device, running(stream, stream->completed + 1)->event);
    if (status != VK_EVENT_SET)
      return vulkan_ok(gpu, status, "waiting", error);
    if (!finish_next(gpu, error))
      return false;
  }
  return true;
}

bool progress_poll(Gpu *gpu, Error *error) {
  return gpu->stream.completed == gpu->stream.submitted ||
         (poll_timeline(gpu, error) && poll_events(gpu, error));
}

static VkResult sleep_towards(Gpu *gpu, uint64_t batch, double waited, double seconds) {
  (void)signal_last_batch(gpu); // without it the sleeps are only shorter
  uint64_t signal = next_signal(&gpu->stream, batch);
  if (signal > batch)
    seconds = fmin(seconds, waited * QUIET_SLEEP_SHARE);
  return sleep_until(gpu, signal, (uint64_t)(1e9 * seconds));
}

bool gpu_wait(Gpu *gpu, uint64_t batch, double seconds, WaitMode mode, Error *error) {
  Stream *stream = &gpu->stream;
  if (batch <= stream->completed)
    return true;
  launch_held(gpu);
  if (batch > stream->submitted && !gpu_submit(gpu, error))
    return false;
  // Beginning a command buffer takes most of a microsecond, which costs nothing now. If it fails, the next
  // call that needs one tries again.
  Error ignored;
  (void)batch_make_ready(gpu, &ignored);
  double start = monotonic_seconds();
  bool is_cpu = gpu->adapter.info.is_cpu;
  double poll_seconds = is_cpu ? CPU_POLL_SECONDS : GPU_POLL_SECONDS;
  while (progress_poll(gpu, error)) {
    double waited = monotonic_seconds() - start;
    if (stream->completed >= batch && !is_cpu && waited > poll_seconds)
      forecast_note(&stream->forecast, waited);
    if (stream->completed >= batch || waited >= seconds)
      return true;
    double lull = forecast_lull(&stream->forecast, waited);
    if (waited < poll_seconds || lull < SHORTEST_LULL)
      continue;
    if (mode == WAIT_INTERRUPTIBLE && stream->interrupted && stream->interrupted(stream->interrupted_data))
      return FAIL(error, ERROR_INTERRUPTED, "interrupted!");
    VkResult slept = sleep_towards(gpu, batch, waited, fmin(fmin(SLEEP_SECONDS, lull), seconds - waited));
    if (!vulkan_ok(gpu, slept, "waiting", error))
      return false;
  }
  return false;
}

void gpu_drain(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  courier_dismiss(&stream->courier);
  const uint64_t millisecond = 1000000;
  // Sleeping on the timeline notices a lost device.
  for (VkEvent event = stream->last_event; event; event = stream->last_event)
    if (vkGetEventStatus(gpu->device, event) != VK_EVENT_RESET ||
        sleep_until(gpu, stream->last_signal + 1, millisecond) < 0)
      return;
  sleep_until(gpu, stream->last_signal, UINT64_MAX);
}
