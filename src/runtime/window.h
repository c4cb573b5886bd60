// A window, and the frames that go to it from device memory.
#pragma once

#include "gpu/swapchain.h"
#include "runtime/resource.h"

typedef struct {
  Owned owned;
  const Desktop *desktop;
  DesktopWindow *handle;
  GpuSwapchain *swapchain;
  bool vsync;
  bool lacks_frame; // the latest did not reach the screen
  double frame_ended_at;
} Window;

// All that follow, but window_close, are only for a thread that passes this.
bool window_check_thread(Error *error);

// Opens the device, if there is a display.
Window *window_open(Context *context, const Desktop *desktop, PixelSize size, const char *title, bool vsync,
                    Error *error);

// Hides it at once, and destroys it once the work so far has finished. It is safe in a finalizer.
void window_close(Context *context, Window *window);

// Whether the screen lacks the latest frame, and drawing that again would wait for no other work.
bool window_wants_redrawing(Context *context, Window *window);

// Says what the next frame must be. Its size is 0 x 0 if the window can show none, as when it is minimised.
// Waits for all work if the size has changed.
bool window_start_frame(Context *context, Window *window, FrameFormat *format, Error *error);

// Waits for all work and raises its faults, and then shows a vec of pixels, unless that no longer fits.
bool window_present(Context *context, Window *window, const Resource *frame, Error *error);

// Follows each of the program's frames, shown or not. With vsync, it keeps their pace where no display does.
void window_end_frame(const Context *context, Window *window);
