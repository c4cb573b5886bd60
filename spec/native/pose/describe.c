// What the posed device says of itself.
#include "../hide.h"
#include "pose.h"

#include <stdio.h>

enum { SUBGROUPS_PER_MULTIPROCESSOR = 64 };

static void edit_properties(VkPhysicalDeviceProperties *properties) {
  size_t used = strlen(properties->deviceName);
  snprintf(properties->deviceName + used, sizeof properties->deviceName - used, " posing as %s",
           profile()->name);
  properties->vendorID = profile()->vendor;
  properties->deviceType = profile()->type;
  properties->limits.maxComputeSharedMemorySize = profile()->shared_bytes;
  properties->limits.timestampPeriod = profile()->timestamp_period;
}

static void edit_sizes(uint32_t *min, uint32_t *max, uint32_t *most_subgroups, VkShaderStageFlags *stages) {
  if (!profile()->lanes.reported)
    return;
  *min = profile()->lanes.min;
  *max = profile()->lanes.max;
  *most_subgroups = 1024 / profile()->lanes.real;
  *stages = profile()->lanes.can_be_required ? VK_SHADER_STAGE_COMPUTE_BIT : 0;
}

static void edit_part(VkBaseOutStructure *part) {
  const Profile *posed = profile();
  uint32_t *lanes = NULL;
  if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
    lanes = &((VkPhysicalDeviceVulkan11Properties *)part)->subgroupSize;
  } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
    lanes = &((VkPhysicalDeviceSubgroupProperties *)part)->subgroupSize;
  } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
    VkPhysicalDeviceSubgroupSizeControlProperties *sizes = (void *)part;
    edit_sizes(&sizes->minSubgroupSize, &sizes->maxSubgroupSize, &sizes->maxComputeWorkgroupSubgroups,
               &sizes->requiredSubgroupSizeStages);
  } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES) {
    ((VkPhysicalDeviceFloatControlsProperties *)part)->shaderDenormPreserveFloat16 |= posed->keeps_halves;
  } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES) {
    ((VkPhysicalDeviceVulkan12Properties *)part)->shaderDenormPreserveFloat16 |= posed->keeps_halves;
  } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES) {
    ((VkPhysicalDeviceMaintenance4Properties *)part)->maxBufferSize = posed->max_buffer;
  } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV) {
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV *sm = (void *)part;
    sm->shaderSMCount = posed->multiprocessors;
    sm->shaderWarpsPerSM = SUBGROUPS_PER_MULTIPROCESSOR;
  } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD) {
    VkPhysicalDeviceShaderCorePropertiesAMD *core = (void *)part;
    core->shaderEngineCount = core->shaderArraysPerEngineCount = core->simdPerComputeUnit = 1;
    core->computeUnitsPerShaderArray = posed->multiprocessors;
    core->wavefrontsPerSimd = SUBGROUPS_PER_MULTIPROCESSOR;
    core->wavefrontSize = posed->lanes.real;
  }
  if (lanes && posed->lanes.reported)
    *lanes = posed->lanes.reported;
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties) {
  REAL(vkGetPhysicalDeviceProperties)(physical, properties);
  edit_properties(properties);
}

static void get_properties_2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties) {
  REAL(vkGetPhysicalDeviceProperties2)(physical, properties);
  edit_properties(&properties->properties);
  for (VkBaseOutStructure *part = properties->pNext; part; part = part->pNext)
    edit_part(part);
}

static void get_features_2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features) {
  REAL(vkGetPhysicalDeviceFeatures2)(physical, features);
  for (const char *const *name = profile()->lacks; *name; name++)
    hide_feature(features, *name);
}

static void get_queue_families(VkPhysicalDevice physical, uint32_t *count,
                               VkQueueFamilyProperties *families) {
  REAL(vkGetPhysicalDeviceQueueFamilyProperties)(physical, count, families);
  for (uint32_t i = 0; families && i < *count; i++)
    families[i].timestampValidBits = profile()->timestamp_bits;
}

static VkResult get_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                               VkExtensionProperties *extensions) {
  uint32_t room = *count;
  VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(physical, layer, count, extensions);
  if (result != VK_SUCCESS || !profile()->adds)
    return result;
  if (extensions && *count == room)
    return VK_INCOMPLETE;
  if (extensions) {
    extensions[*count] = (VkExtensionProperties){.specVersion = 1};
    snprintf(extensions[*count].extensionName, VK_MAX_EXTENSION_NAME_SIZE, "%s", profile()->adds);
  }
  ++*count;
  return VK_SUCCESS;
}

// The real driver would refuse the extension that was added.
static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device) {
  const char *names[64];
  VkDeviceCreateInfo real = *info;
  real.ppEnabledExtensionNames = names;
  real.enabledExtensionCount = 0;
  for (uint32_t i = 0; i < info->enabledExtensionCount && i < COUNT_OF(names); i++)
    if (!profile()->adds || strcmp(info->ppEnabledExtensionNames[i], profile()->adds) != 0)
      names[real.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
  return REAL(vkCreateDevice)(physical, &real, allocator, device);
}

const Override DESCRIBING[] = {OVERRIDE(vkGetPhysicalDeviceProperties, get_properties),
                               OVERRIDE(vkGetPhysicalDeviceProperties2, get_properties_2),
                               OVERRIDE(vkGetPhysicalDeviceFeatures2, get_features_2),
                               OVERRIDE(vkGetPhysicalDeviceQueueFamilyProperties, get_queue_families),
                               OVERRIDE(vkEnumerateDeviceExtensionProperties, get_extensions),
                               OVERRIDE(vkCreateDevice, create_device),
                               {NULL, NULL}};
