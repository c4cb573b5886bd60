// The Vulkan instance, its devices, and the choice among them.
#include "base/numbers.h"
#include "base/text.h"
#include "gpu/internal.h"
#include "os/desktop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each is turned on only if there is such a display, because it makes drivers and layers look for one.
static const struct {
  const char *name;
  DisplayKind display;
} SURFACES[] = {{"VK_KHR_xcb_surface", DISPLAY_X11},
                {"VK_KHR_xlib_surface", DISPLAY_X11},
                {"VK_KHR_wayland_surface", DISPLAY_WAYLAND},
                {"VK_KHR_win32_surface", DISPLAY_NATIVE},
                {"VK_EXT_metal_surface", DISPLAY_NATIVE}};

typedef struct {
  VkExtensionProperties offered[128];
  const char *chosen[COUNT_OF(SURFACES) + 2];
  uint32_t offered_count, chosen_count;
} Extensions;

// Returns whether the loader has it.
static bool choose(Extensions *extensions, const char *name) {
  for (uint32_t i = 0; i < extensions->offered_count; i++) {
    if (strcmp(extensions->offered[i].extensionName, name) == 0) {
      extensions->chosen[extensions->chosen_count++] = name;
      return true;
    }
  }
  return false;
}

static bool choose_surfaces(Extensions *extensions) {
  bool has_any = false;
  for (size_t i = 0; i < COUNT_OF(SURFACES); i++)
    has_any |= desktop_names_display(SURFACES[i].display) && choose(extensions, SURFACES[i].name);
  return has_any && choose(extensions, VK_KHR_SURFACE_EXTENSION_NAME);
}

bool instance_create(VkInstance *instance, bool *has_surfaces, Error *error) {
  Extensions extensions = {.offered_count = COUNT_OF(extensions.offered)};
  if (vkEnumerateInstanceExtensionProperties(NULL, &extensions.offered_count, extensions.offered) < 0)
    extensions.offered_count = 0;
  // Drivers such as MoltenVK stay hidden from a program that does not ask for them.
  bool portable = choose(&extensions, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  *has_surfaces = choose_surfaces(&extensions);
  VkApplicationInfo application = {
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "enki", .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = extensions.chosen_count,
                                 .ppEnabledExtensionNames = extensions.chosen};
  VkResult result = vkCreateInstance(&create, NULL, instance);
  if (result != VK_SUCCESS)
    *instance = VK_NULL_HANDLE;
  return result == VK_ERROR_INCOMPATIBLE_DRIVER || vulkan_ok(NULL, result, "starting Vulkan", error);
}

static bool find_adapters(VkInstance instance, Adapter adapters[GPU_MAX_DEVICES], uint32_t *usable,
                          Error *error) {
  VkPhysicalDevice handles[GPU_MAX_DEVICES];
  uint32_t count = GPU_MAX_DEVICES;
  *usable = 0;
  VkResult result =
      instance ? vkEnumeratePhysicalDevices(instance, &count, handles) : VK_ERROR_INITIALIZATION_FAILED;
  // That is also how the loader says that no installed driver found its hardware.
  if (result < 0)
    return result == VK_ERROR_INITIALIZATION_FAILED || vulkan_ok(NULL, result, "listing the devices", error);
  for (uint32_t i = 0; i < count; i++) {
    if (adapter_describe(handles[i], &adapters[*usable])) {
      adapters[*usable].info.index = *usable + 1;
      ++*usable;
    }
  }
  return true;
}

bool gpu_list(GpuInfo devices[GPU_MAX_DEVICES], uint32_t *count, Error *error) {
  VkInstance instance;
  bool has_surfaces;
  if (!instance_create(&instance, &has_surfaces, error))
    return false;
  Adapter adapters[GPU_MAX_DEVICES];
  bool found = find_adapters(instance, adapters, count, error);
  for (uint32_t i = 0; i < *count; i++)
    devices[i] = adapters[i].info;
  vkDestroyInstance(instance, NULL);
  return found;
}

static bool matches(const GpuInfo *info, const char *wanted) {
  if (equals_in_any_case(wanted, "cpu"))
    return info->is_cpu;
  if (equals_in_any_case(wanted, "gpu"))
    return !info->is_cpu;
  char *end;
  long long index = strtoll(wanted, &end, 10);
  // A larger number is part of a name, as in "4090".
  if (*end == '\0' && index <= GPU_MAX_DEVICES)
    return index == info->index;
  return contains_in_any_case(info->name, wanted);
}

bool adapter_choose(VkInstance instance, const char *wanted, Adapter *chosen, Error *error) {
  Adapter adapters[GPU_MAX_DEVICES];
  uint32_t count;
  if (!find_adapters(instance, adapters, &count, error))
    return false;
  if (count == 0)
    return FAIL(error, ERROR_DEVICE,
                "no Vulkan 1.2 driver with buffer addresses and 64-bit integers was found\n"
                "hint: install your GPU's Vulkan driver, or Mesa's, which also runs on the CPU "
                "(on Debian and Ubuntu: apt install mesa-vulkan-drivers; on macOS: brew install molten-vk)");
  const Adapter *best = NULL;
  for (uint32_t i = 0; i < count; i++)
    if ((!wanted || matches(&adapters[i].info, wanted)) && (!best || adapters[i].rank > best->rank))
      best = &adapters[i];
  if (best) {
    *chosen = *best;
    return true;
  }
  error_set(error, ERROR_DEVICE, "no device matches '%.100s'\nhint: the devices are", wanted);
  for (uint32_t i = 0; i < count; i++) {
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s %u: %s", i ? "," : "", i + 1,
             adapters[i].info.name);
  }
  return false;
}
