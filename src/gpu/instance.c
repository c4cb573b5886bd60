// The Vulkan instance, its devices, and the choice among them.
#include "base/numbers.h"
#include "gpu/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool loader_has(const char *extension) {
  VkExtensionProperties extensions[128];
  uint32_t count = COUNT_OF(extensions);
  if (vkEnumerateInstanceExtensionProperties(NULL, &count, extensions) < 0)
    return false;
  for (uint32_t i = 0; i < count; i++)
    if (strcmp(extensions[i].extensionName, extension) == 0)
      return true;
  return false;
}

bool instance_create(VkInstance *instance, Error *error) {
  // Drivers such as MoltenVK stay hidden from a program that does not ask for them.
  const char *portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  bool portable = loader_has(portability);
  VkApplicationInfo application = {
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "enki", .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = portable,
                                 .ppEnabledExtensionNames = &portability};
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
  if (!instance_create(&instance, error))
    return false;
  Adapter adapters[GPU_MAX_DEVICES];
  bool found = find_adapters(instance, adapters, count, error);
  for (uint32_t i = 0; i < *count; i++)
    devices[i] = adapters[i].info;
  vkDestroyInstance(instance, NULL);
  return found;
}

static bool matches(const GpuInfo *info, const char *wanted) {
  if (strcasecmp(wanted, "cpu") == 0)
    return info->is_cpu;
  if (strcasecmp(wanted, "gpu") == 0)
    return !info->is_cpu;
  char *end;
  long index = strtol(wanted, &end, 10);
  // A larger number is part of a name, as in "4090".
  if (*end == '\0' && index <= GPU_MAX_DEVICES)
    return index == info->index;
  return strcasestr(info->name, wanted) != NULL;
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
                "(on Debian and Ubuntu: apt install mesa-vulkan-drivers)");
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
