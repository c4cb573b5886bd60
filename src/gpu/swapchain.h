// The images through which a window shows its frames.
//
// A frame is copied and presented while the queue has nothing else to do, and the queue is idle again
// afterwards. So it needs no semaphores, no driver waits for a kernel inside a call that Ctrl-C cannot end,
// and a swapchain can be remade or destroyed without waiting for later work.
#pragma once

#include "gpu/buffer.h"
#include "os/desktop.h"

typedef struct GpuSwapchain GpuSwapchain;

// What a frame must be: rows from the top, of four bytes for each pixel, with opacity last.
typedef struct {
  PixelSize size;
  bool is_blue_first;
} FrameFormat;

// It has no images until gpu_swapchain_remake.
GpuSwapchain *gpu_swapchain_create(Gpu *gpu, const Desktop *desktop, DesktopWindow *window, bool vsync,
                                   Error *error);

// No unfinished work may use it. NULL is ignored.
void gpu_swapchain_destroy(Gpu *gpu, GpuSwapchain *swapchain);

// Whether its images suit a window of this size.
bool gpu_swapchain_fits(const GpuSwapchain *swapchain, PixelSize window);

// All work must have finished. It may still not fit afterwards, if the display takes no images just now.
bool gpu_swapchain_remake(Gpu *gpu, GpuSwapchain *swapchain, PixelSize window, Error *error);

// The size is 0 x 0 unless it has images that can be shown.
FrameFormat gpu_swapchain_format(const GpuSwapchain *swapchain);

// The open batch must be empty, and all others finished. Submits it, and waits. A frame for which the display
// has no image within a fraction of a second is not shown, which is no failure.
bool gpu_swapchain_present(Gpu *gpu, GpuSwapchain *swapchain, GpuSpan frame, bool *is_shown, Error *error);
