// When the work of a call outside a flow goes to the device.
//
// A submission costs the host and the device each more than a small kernel does. So while the device is busy,
// short work is held: its batch stays open for the next such call to add to. Anything else that the program
// does with the queue submits it first, and a courier does if the program does nothing.
//
// While a batch is held, the courier's thread may be in stream_submit_open. So nothing else may touch the
// command pool, the queue or what that function uses of the stream, before gpu_resume or launch_held.
#include "gpu/batch.h"

// By the batch's expected time, which errs long. Beyond this a submission is cheap beside the work.
static const double MOST_HELD_SECONDS = 500e-6;

// A failure is kept by the batch or the device, for the next wait to raise.
static void submit_quietly(void *gpu) {
  Error ignored;
  (void)stream_submit_open(gpu, &ignored);
}

void launch_init(Gpu *gpu) {
  courier_init(&gpu->stream.courier, submit_quietly, gpu);
}

bool gpu_resume(Gpu *gpu) {
  Stream *stream = &gpu->stream;
  if (!stream->is_held)
    return false;
  courier_take_back(&stream->courier);
  stream->is_held = false;
  return stream->open != NULL;
}

void launch_held(Gpu *gpu) {
  if (gpu_resume(gpu))
    submit_quietly(gpu);
}

bool gpu_submit(Gpu *gpu, Error *error) {
  gpu_resume(gpu);
  return stream_submit_open(gpu, error);
}

// Nothing estimates the time of a CPU device's work.
static bool is_worth_holding(const Gpu *gpu) {
  const Stream *stream = &gpu->stream;
  return stream->open && !stream->open->ended && !gpu->adapter.info.is_cpu &&
         stream->completed < stream->submitted && progress_is_brief(stream) &&
         stream->open->expected_seconds <= MOST_HELD_SECONDS;
}

bool gpu_launch(Gpu *gpu, Error *error) {
  Stream *stream = &gpu->stream;
  if (stream->is_held)
    return true;
  if (progress_poll(gpu, error) && is_worth_holding(gpu)) {
    stream_record_put_off(gpu);
    stream->is_held = courier_offer(&stream->courier);
  }
  return stream->is_held || stream_submit_open(gpu, error);
}

bool gpu_poll(Gpu *gpu, Error *error) {
  return gpu_resume(gpu) ? gpu_launch(gpu, error) || error->kind == ERROR_MEMORY : progress_poll(gpu, error);
}
