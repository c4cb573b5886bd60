#include "runtime/window.h"

#include "os/clock.h"

#include <stdlib.h>

static const double FRAME_SECONDS = 1.0 / 60;

bool window_check_thread(Error *error) {
  return desktop_is_main_thread() || FAIL(error, ERROR_DEVICE, "only the main thread can use a window");
}

// A Lua state that has moved to another thread must leave the desktop's part to the end of the process.
static void destroy(Context *context, Owned *owned) {
  Window *window = (Window *)owned;
  gpu_swapchain_destroy(context->gpu, window->swapchain);
  if (window->handle && desktop_is_main_thread())
    window->desktop->destroy(window->handle);
  free(window);
}

static bool connect_display(const Desktop *desktop, Error *error) {
  const char *problem = desktop->connect();
  return !problem || FAIL(error, ERROR_DEVICE,
                          "there is no display to open a window on (%s)\n"
                          "hint: vec:save_image(path) and vec:show() need none",
                          problem);
}

Window *window_open(Context *context, const Desktop *desktop, PixelSize size, const char *title, bool vsync,
                    Error *error) {
  if (!connect_display(desktop, error) || !context_enter(context, error))
    return NULL;
  Window *window = malloc(sizeof *window);
  if (!window) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  *window = (Window){.desktop = desktop, .vsync = vsync};
  const char *problem = desktop->create(size, title, &window->handle);
  if (problem)
    error_set(error, ERROR_DEVICE, "the display refused a window (%s)", problem);
  else
    window->swapchain = gpu_swapchain_create(context->gpu, desktop, window->handle, vsync, error);
  if (!window->swapchain) {
    destroy(context, &window->owned);
    return NULL;
  }
  owned_adopt(context, &window->owned, destroy);
  return window;
}

// Only a frame that failed can still use the window. But a driver may wait for any kernel to destroy it.
void window_close(Context *context, Window *window) {
  if (desktop_is_main_thread())
    window->desktop->hide(window->handle);
  window->owned.last_batch = gpu_last_batch(context->gpu);
  owned_release(context, &window->owned);
}

bool window_wants_redrawing(Context *context, Window *window) {
  window->lacks_frame |= window->desktop->take_damage(window->handle);
  Error left_for_a_wait;
  return window->lacks_frame && context_poll(context, &left_for_a_wait) &&
         context->retired_batch == gpu_last_batch(context->gpu);
}

bool window_start_frame(Context *context, Window *window, FrameFormat *format, Error *error) {
  window->desktop->take_damage(window->handle);
  window->lacks_frame = true;
  *format = (FrameFormat){0};
  PixelSize size = window->desktop->measure(window->handle);
  if (size.width == 0 || size.height == 0)
    return true;
  if (!gpu_swapchain_fits(window->swapchain, size) &&
      !(context_wait(context, error) && gpu_swapchain_remake(context->gpu, window->swapchain, size, error)))
    return false;
  *format = gpu_swapchain_format(window->swapchain);
  return true;
}

bool window_present(Context *context, Window *window, const Resource *frame, Error *error) {
  if (!context_wait(context, error))
    return false;
  PixelSize size = gpu_swapchain_format(window->swapchain).size;
  if (size.width == 0 || resource_bytes(frame) != (uint64_t)4 * size.width * size.height)
    return true;
  if (!context_prepare(context, 1, error))
    return false;
  hazard_order(context,
               &(Access){.storage = frame->storage, .range = resource_range(frame), .kind = ACCESS_READ}, 1);
  bool is_shown;
  if (!gpu_swapchain_present(context->gpu, window->swapchain, storage_at(frame->storage, frame->offset),
                             &is_shown, error))
    return false;
  window->lacks_frame = !is_shown;
  // A frame that was not shown has left its batch open.
  return context_wait(context, error);
}

// lavapipe presents at once, whatever it is asked for.
void window_end_frame(const Context *context, Window *window) {
  window->desktop->end_frame(window->handle);
  bool needs_pacing = window->vsync && (window->lacks_frame || context->device->is_cpu);
  double due = needs_pacing ? window->frame_ended_at + FRAME_SECONDS : 0;
  while ((window->frame_ended_at = monotonic_seconds()) < due)
    window->desktop->poll(due - window->frame_ended_at);
}
