#include "gpu/swapchain.h"

#include "base/numbers.h"
#include "gpu/internal.h"

#include <math.h>
#include <stdlib.h>

// A display may hold on to every image of a window that cannot be seen. This bounds how long that keeps
// Ctrl-C and the window's events waiting.
static const uint64_t PATIENCE_NANOSECONDS = 250000000;

enum { MOST_IMAGES = 16 };

struct GpuSwapchain {
  VkSurfaceKHR surface;
  VkFormat format;
  VkPresentModeKHR mode;
  VkFence released; // signalled when the display has let go of the image that was acquired

  VkSwapchainKHR handle;
  PixelSize window, size; // that it was made for, and that its images have
  VkImage images[MOST_IMAGES];
  uint32_t acquired;
  bool awaits_release;
  bool is_usable;
};

static bool succeeded(Gpu *gpu, VkResult result, Error *error) {
  if (result == VK_ERROR_SURFACE_LOST_KHR)
    return FAIL(error, ERROR_DEVICE, "the display has lost the window");
  return vulkan_ok(gpu, result, "showing a window", error);
}

static bool refuse(const Gpu *gpu, const char *reason, Error *error) {
  return FAIL(error, ERROR_DEVICE,
              "%s cannot show a window, because %s\n"
              "hint: ENKI_DEVICE chooses another of enki.devices()",
              gpu->adapter.info.name, reason);
}

static bool is_blue_first(VkFormat format) {
  return format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
}

// A copy converts nothing, so the sRGB formats serve as the plain ones do.
static bool choose_format(Gpu *gpu, GpuSwapchain *swapchain, Error *error) {
  VkSurfaceFormatKHR offered[256];
  uint32_t count = COUNT_OF(offered);
  VkResult result =
      vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->adapter.handle, swapchain->surface, &count, offered);
  if (!succeeded(gpu, result, error))
    return false;
  for (uint32_t i = 0; i < count; i++) {
    VkFormat format = swapchain->format = offered[i].format;
    if (offered[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
        (is_blue_first(format) || format == VK_FORMAT_R8G8B8A8_UNORM || format == VK_FORMAT_R8G8B8A8_SRGB))
      return true;
  }
  return refuse(gpu, "the display takes no colours of 8 bits", error);
}

// Every display has FIFO, which waits for its refresh. Of the two that do not, MAILBOX does not tear.
static bool choose_mode(Gpu *gpu, GpuSwapchain *swapchain, bool vsync, Error *error) {
  VkPresentModeKHR offered[16];
  uint32_t count = COUNT_OF(offered);
  VkResult result =
      vkGetPhysicalDeviceSurfacePresentModesKHR(gpu->adapter.handle, swapchain->surface, &count, offered);
  if (!succeeded(gpu, result, error))
    return false;
  swapchain->mode = VK_PRESENT_MODE_FIFO_KHR;
  for (uint32_t i = 0; i < count && !vsync && swapchain->mode != VK_PRESENT_MODE_MAILBOX_KHR; i++)
    if (offered[i] == VK_PRESENT_MODE_MAILBOX_KHR || offered[i] == VK_PRESENT_MODE_IMMEDIATE_KHR)
      swapchain->mode = offered[i];
  return true;
}

static bool create_surface(Gpu *gpu, GpuSwapchain *swapchain, const Desktop *desktop, DesktopWindow *window,
                           Error *error) {
  if (!gpu->adapter.has[EXTENSION_SWAPCHAIN])
    return refuse(gpu, "its driver had no display when it was opened", error);
  VkSurfaceKHR surface;
  VkResult result = desktop->create_surface(window, gpu->instance, &surface);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
    return refuse(gpu, "its driver does not know this kind of display", error);
  if (!succeeded(gpu, result, error))
    return false;
  swapchain->surface = surface;
  VkBool32 can_present;
  result = vkGetPhysicalDeviceSurfaceSupportKHR(gpu->adapter.handle, gpu->adapter.queue_family, surface,
                                                &can_present);
  return succeeded(gpu, result, error) &&
         (can_present || refuse(gpu, "its compute queue does not reach this display", error));
}

static bool create_fence(Gpu *gpu, GpuSwapchain *swapchain, Error *error) {
  VkFenceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence fence;
  if (!succeeded(gpu, vkCreateFence(gpu->device, &create, NULL, &fence), error))
    return false;
  swapchain->released = fence;
  return true;
}

GpuSwapchain *gpu_swapchain_create(Gpu *gpu, const Desktop *desktop, DesktopWindow *window, bool vsync,
                                   Error *error) {
  GpuSwapchain *swapchain = calloc(1, sizeof *swapchain);
  if (!swapchain) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  if (create_surface(gpu, swapchain, desktop, window, error) && choose_format(gpu, swapchain, error) &&
      choose_mode(gpu, swapchain, vsync, error) && create_fence(gpu, swapchain, error))
    return swapchain;
  gpu_swapchain_destroy(gpu, swapchain);
  return NULL;
}

static VkResult await_release(Gpu *gpu, GpuSwapchain *swapchain) {
  if (!swapchain->awaits_release)
    return VK_SUCCESS;
  VkResult result = vkWaitForFences(gpu->device, 1, &swapchain->released, VK_TRUE, PATIENCE_NANOSECONDS);
  swapchain->awaits_release = result != VK_SUCCESS;
  return result;
}

static void destroy_images(Gpu *gpu, GpuSwapchain *swapchain) {
  if (!swapchain->handle)
    return;
  progress_confirm(gpu);
  vkDestroySwapchainKHR(gpu->device, swapchain->handle, NULL);
  swapchain->handle = VK_NULL_HANDLE;
}

void gpu_swapchain_destroy(Gpu *gpu, GpuSwapchain *swapchain) {
  if (!swapchain)
    return;
  (void)await_release(gpu, swapchain);
  destroy_images(gpu, swapchain);
  vkDestroyFence(gpu->device, swapchain->released, NULL);
  if (swapchain->surface)
    vkDestroySurfaceKHR(gpu->instance, swapchain->surface, NULL);
  free(swapchain);
}

bool gpu_swapchain_fits(const GpuSwapchain *swapchain, PixelSize window) {
  return swapchain->is_usable && swapchain->window.width == window.width &&
         swapchain->window.height == window.height;
}

// Most displays allow only the window's present size, which may be newer than the one that was measured.
static PixelSize choose_size(const VkSurfaceCapabilitiesKHR *can, PixelSize window) {
  if (can->currentExtent.width != UINT32_MAX)
    return (PixelSize){can->currentExtent.width, can->currentExtent.height};
  VkExtent2D least = can->minImageExtent, most = can->maxImageExtent;
  return (PixelSize){(uint32_t)larger(least.width, smaller(window.width, most.width)),
                     (uint32_t)larger(least.height, smaller(window.height, most.height))};
}

static VkResult create_images(Gpu *gpu, GpuSwapchain *swapchain, const VkSurfaceCapabilitiesKHR *can) {
  // Every pixel is opaque, so any way of compositing will do.
  VkCompositeAlphaFlagsKHR first_alpha = can->supportedCompositeAlpha & -can->supportedCompositeAlpha;
  VkSwapchainCreateInfoKHR create = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                     .surface = swapchain->surface,
                                     .minImageCount = can->minImageCount,
                                     .imageFormat = swapchain->format,
                                     .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                                     .imageExtent = {swapchain->size.width, swapchain->size.height},
                                     .imageArrayLayers = 1,
                                     .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                     .preTransform = can->currentTransform,
                                     .compositeAlpha = (VkCompositeAlphaFlagBitsKHR)first_alpha,
                                     .presentMode = swapchain->mode,
                                     .clipped = VK_TRUE,
                                     .oldSwapchain = swapchain->handle};
  VkSwapchainKHR handle;
  VkResult result = vkCreateSwapchainKHR(gpu->device, &create, NULL, &handle);
  // That retires the old one, even if it fails.
  destroy_images(gpu, swapchain);
  if (result < 0)
    return result;
  swapchain->handle = handle;
  uint32_t count;
  result = vkGetSwapchainImagesKHR(gpu->device, handle, &count, NULL);
  if (result >= 0 && count > MOST_IMAGES)
    return VK_ERROR_TOO_MANY_OBJECTS;
  return result < 0 ? result : vkGetSwapchainImagesKHR(gpu->device, handle, &count, swapchain->images);
}

bool gpu_swapchain_remake(Gpu *gpu, GpuSwapchain *swapchain, PixelSize window, Error *error) {
  swapchain->is_usable = false;
  VkSurfaceCapabilitiesKHR can;
  VkResult result = await_release(gpu, swapchain);
  if (result == VK_SUCCESS)
    result = vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->adapter.handle, swapchain->surface, &can);
  if (result != VK_SUCCESS)
    return succeeded(gpu, result, error);
  if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
    return refuse(gpu, "it cannot copy to the display's images", error);
  swapchain->window = window;
  swapchain->size = choose_size(&can, window);
  if (swapchain->size.width == 0 || swapchain->size.height == 0)
    return true;
  result = create_images(gpu, swapchain, &can);
  swapchain->is_usable = result >= 0;
  return result == VK_ERROR_OUT_OF_DATE_KHR || succeeded(gpu, result, error);
}

FrameFormat gpu_swapchain_format(const GpuSwapchain *swapchain) {
  return (FrameFormat){swapchain->is_usable ? swapchain->size : (PixelSize){0},
                       is_blue_first(swapchain->format)};
}

// VK_SUCCESS means that the image can be written. One that the display was slow to release is kept for the
// next frame.
static VkResult acquire(Gpu *gpu, GpuSwapchain *swapchain) {
  if (!swapchain->awaits_release) {
    VkResult result = vkResetFences(gpu->device, 1, &swapchain->released);
    if (result == VK_SUCCESS)
      result = vkAcquireNextImageKHR(gpu->device, swapchain->handle, PATIENCE_NANOSECONDS, VK_NULL_HANDLE,
                                     swapchain->released, &swapchain->acquired);
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR)
      return result;
    swapchain->awaits_release = true;
  }
  return await_release(gpu, swapchain);
}

static void record_copy(Gpu *gpu, const GpuSwapchain *swapchain, GpuSpan frame) {
  VkCommandBuffer commands = stream_start_transfer(gpu);
  VkImageMemoryBarrier change = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                 .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                 .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                 .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                 .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                 .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                 .image = swapchain->images[swapchain->acquired],
                                 .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                       NULL, 0, NULL, 1, &change);
  VkBufferImageCopy region = {.bufferOffset = frame.offset,
                              .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {swapchain->size.width, swapchain->size.height, 1}};
  vkCmdCopyBufferToImage(commands, frame.buffer->handle, change.image, change.newLayout, 1, &region);
  change.srcAccessMask = change.dstAccessMask;
  change.dstAccessMask = 0;
  change.oldLayout = change.newLayout;
  change.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0,
                       NULL, 0, NULL, 1, &change);
}

bool gpu_swapchain_present(Gpu *gpu, GpuSwapchain *swapchain, GpuSpan frame, bool *is_shown, Error *error) {
  *is_shown = false;
  VkResult result = acquire(gpu, swapchain);
  if (result == VK_TIMEOUT || result == VK_NOT_READY)
    return true;
  // Only presenting gives an image back, so after a failure they are all made anew.
  swapchain->is_usable = false;
  if (result == VK_SUCCESS) {
    record_copy(gpu, swapchain, frame);
    if (!gpu_wait(gpu, gpu_last_batch(gpu), INFINITY, WAIT_TO_THE_END, error))
      return false;
    progress_confirm(gpu);
    VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain->handle,
                                .pImageIndices = &swapchain->acquired};
    result = vkQueuePresentKHR(gpu->queue, &present);
    // A driver may queue work of its own to present.
    if (!succeeded(gpu, vkQueueWaitIdle(gpu->queue), error))
      return false;
  }
  swapchain->is_usable = result == VK_SUCCESS;
  *is_shown = result >= 0;
  return result == VK_ERROR_OUT_OF_DATE_KHR || succeeded(gpu, result, error);
}
