// Turning a device's features off by name, for the shim and the posing driver.
#pragma once

#include <stddef.h>
#include <string.h>
#include <vulkan/vulkan.h>

// clang-format off
#define FIELD(type, Structure, path, name) {#name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(Structure, path)}
// clang-format on
#define CORE(name) FIELD(FEATURES_2, VkPhysicalDeviceFeatures2, features.name, name)
#define V12(name) FIELD(VULKAN_1_2_FEATURES, VkPhysicalDeviceVulkan12Features, name, name)
#define SIZES(name)                                                                                          \
  FIELD(SUBGROUP_SIZE_CONTROL_FEATURES, VkPhysicalDeviceSubgroupSizeControlFeatures, name, name)

static inline void hide_feature(VkPhysicalDeviceFeatures2 *features, const char *name) {
  static const struct {
    const char *name;
    VkStructureType structure;
    size_t offset;
  } FEATURES[] = {CORE(shaderFloat64),
                  CORE(shaderInt16),
                  CORE(shaderInt64),
                  V12(shaderFloat16),
                  V12(shaderInt8),
                  V12(shaderBufferInt64Atomics),
                  V12(shaderSharedInt64Atomics),
                  V12(bufferDeviceAddress),
                  V12(shaderSubgroupExtendedTypes),
                  SIZES(computeFullSubgroups)};
  for (VkBaseOutStructure *part = (VkBaseOutStructure *)features; part; part = part->pNext)
    for (size_t i = 0; i < sizeof FEATURES / sizeof FEATURES[0]; i++)
      if (part->sType == FEATURES[i].structure && strcmp(FEATURES[i].name, name) == 0)
        memset((char *)part + FEATURES[i].offset, 0, sizeof(VkBool32));
}
