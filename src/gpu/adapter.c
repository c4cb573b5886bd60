// What one physical device can do, and a logical device with those features on.
#include "base/numbers.h"
#include "gpu/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PORTABILITY_SUBSET "VK_KHR_portability_subset"

// Enough to fill a large GPU whose driver does not count its multiprocessors.
enum { GUESSED_RESIDENT_THREADS = 64 * 2048 };

const char *const FEATURE_NAMES[FEATURE_COUNT] = {
    [FEATURE_FLOAT64] = "float64",
    [FEATURE_INT8] = "int8",
    [FEATURE_INT16] = "int16",
    [FEATURE_INT64_ATOMICS] = "int64_atomics",
    [FEATURE_SHARED_INT64_ATOMICS] = "shared_int64_atomics",
    [FEATURE_FLOAT_ATOMIC_ADD] = "float_atomic_add",
    [FEATURE_SHARED_FLOAT_ATOMIC_ADD] = "shared_float_atomic_add",
    [FEATURE_DOUBLE_ATOMIC_ADD] = "double_atomic_add",
    [FEATURE_SHARED_DOUBLE_ATOMIC_ADD] = "shared_double_atomic_add",
    [FEATURE_SUBGROUP_VOTE] = "subgroup_vote",
    [FEATURE_SUBGROUP_ARITHMETIC] = "subgroup_arithmetic",
    [FEATURE_SUBGROUP_BALLOT] = "subgroup_ballot",
    [FEATURE_SUBGROUP_SHUFFLE] = "subgroup_shuffle",
    [FEATURE_SUBGROUP_SHUFFLE_RELATIVE] = "subgroup_shuffle_relative",
    [FEATURE_SUBGROUP_CLUSTERED] = "subgroup_clustered",
    [FEATURE_SUBGROUP_QUAD] = "subgroup_quad",
    [FEATURE_SUBGROUP_EXTENDED_TYPES] = "subgroup_extended_types",
    [FEATURE_TIMESTAMPS] = "timestamps",
    [FEATURE_LIVE_ATOMICS] = "live_atomics",
    [FEATURE_SHARED_ATOMICS] = "shared_atomics",
};

typedef struct {
  VkPhysicalDeviceFeatures2 core;
  VkPhysicalDeviceVulkan11Features v11;
  VkPhysicalDeviceVulkan12Features v12;
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats;
} Features;

static void link_features(const Adapter *adapter, Features *features) {
  *features = (Features){
      .core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features->v11},
      .v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features->v12},
      .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
              .pNext = adapter->has_float_atomics ? &features->floats : NULL},
      .floats = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
  };
}

typedef struct {
  bool nvidia_counts, amd_counts;
} CoreCounts;

static CoreCounts find_extensions(Adapter *adapter) {
  CoreCounts counts = {0};
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, NULL);
  VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
  if (!extensions || vkEnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, extensions) < 0)
    count = 0;
  for (uint32_t i = 0; i < count; i++) {
    const char *name = extensions[i].extensionName;
    adapter->has_float_atomics |= strcmp(name, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME) == 0;
    adapter->is_portability_subset |= strcmp(name, PORTABILITY_SUBSET) == 0;
    counts.nvidia_counts |= strcmp(name, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME) == 0;
    counts.amd_counts |= strcmp(name, VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME) == 0;
  }
  free(extensions);
  return counts;
}

static void query_property(const Adapter *adapter, void *property) {
  VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                     .pNext = property};
  vkGetPhysicalDeviceProperties2(adapter->handle, &all);
}

static uint32_t resident_threads(const Adapter *adapter, CoreCounts counts) {
  if (adapter->info.is_cpu)
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN) * adapter->info.subgroup_size;
  if (counts.nvidia_counts) {
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV sm = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
    query_property(adapter, &sm);
    return sm.shaderSMCount * sm.shaderWarpsPerSM * adapter->info.subgroup_size;
  }
  if (counts.amd_counts) {
    VkPhysicalDeviceShaderCorePropertiesAMD core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
    query_property(adapter, &core);
    return core.shaderEngineCount * core.shaderArraysPerEngineCount * core.computeUnitsPerShaderArray *
           core.simdPerComputeUnit * core.wavefrontsPerSimd * core.wavefrontSize;
  }
  return GUESSED_RESIDENT_THREADS;
}

// Prefers a family without graphics: its round trip is a few microseconds shorter.
static bool find_queue_family(Adapter *adapter) {
  VkQueueFamilyProperties families[16];
  uint32_t count = COUNT_OF(families);
  vkGetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
  bool found = false;
  for (uint32_t i = 0; i < count; i++) {
    VkQueueFlags flags = families[i].queueFlags;
    if (!(flags & VK_QUEUE_COMPUTE_BIT))
      continue;
    found = true;
    adapter->queue_family = i;
    adapter->info.features[FEATURE_TIMESTAMPS] = families[i].timestampValidBits > 0;
    if (!(flags & VK_QUEUE_GRAPHICS_BIT))
      break;
  }
  return found;
}

int adapter_memory_type(const Adapter *adapter, uint32_t allowed, VkMemoryPropertyFlags flags) {
  for (uint32_t i = 0; i < adapter->memory.memoryTypeCount; i++)
    if ((allowed >> i & 1) && (adapter->memory.memoryTypes[i].propertyFlags & flags) == flags)
      return (int)i;
  return -1;
}

static void describe_memory(Adapter *adapter) {
  GpuInfo *info = &adapter->info;
  vkGetPhysicalDeviceMemoryProperties(adapter->handle, &adapter->memory);
  int local = adapter_memory_type(adapter, UINT32_MAX, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  uint64_t heap = adapter->memory.memoryHeaps[adapter->memory.memoryTypes[local].heapIndex].size;
  // A CPU driver's heap size bounds one allocation, not their sum. NVIDIA reports a largest allocation of
  // 4 GiB and serves larger ones, which Vulkan allows, so a GPU is left to refuse for itself.
  info->max_allocation = info->is_cpu ? smaller(info->max_allocation, heap) : heap;
  info->memory_bytes =
      info->is_cpu ? (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) : heap;
  // A GPU's running kernel sees a host store only in its own memory, and updates from both sides get lost.
  info->features[FEATURE_LIVE_ATOMICS] =
      adapter_memory_type(adapter, UINT32_MAX,
                          VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                              VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) >= 0;
  info->features[FEATURE_SHARED_ATOMICS] = info->is_cpu;
}

static bool describe_features(Adapter *adapter, VkSubgroupFeatureFlags subgroup) {
  Features all;
  link_features(adapter, &all);
  vkGetPhysicalDeviceFeatures2(adapter->handle, &all.core);
  bool *has = adapter->info.features;
  has[FEATURE_FLOAT64] = all.core.features.shaderFloat64;
  has[FEATURE_INT8] = all.v12.shaderInt8 && all.v12.storageBuffer8BitAccess;
  has[FEATURE_INT16] = all.core.features.shaderInt16 && all.v11.storageBuffer16BitAccess;
  has[FEATURE_INT64_ATOMICS] = all.v12.shaderBufferInt64Atomics;
  has[FEATURE_SHARED_INT64_ATOMICS] = all.v12.shaderSharedInt64Atomics;
  has[FEATURE_FLOAT_ATOMIC_ADD] = all.floats.shaderBufferFloat32AtomicAdd;
  has[FEATURE_SHARED_FLOAT_ATOMIC_ADD] =
      all.floats.shaderSharedFloat32AtomicAdd && all.floats.shaderSharedFloat32Atomics;
  has[FEATURE_DOUBLE_ATOMIC_ADD] = all.floats.shaderBufferFloat64AtomicAdd;
  has[FEATURE_SHARED_DOUBLE_ATOMIC_ADD] =
      all.floats.shaderSharedFloat64AtomicAdd && all.floats.shaderSharedFloat64Atomics;
  has[FEATURE_SUBGROUP_VOTE] = subgroup & VK_SUBGROUP_FEATURE_VOTE_BIT;
  has[FEATURE_SUBGROUP_ARITHMETIC] = subgroup & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
  has[FEATURE_SUBGROUP_BALLOT] = subgroup & VK_SUBGROUP_FEATURE_BALLOT_BIT;
  has[FEATURE_SUBGROUP_SHUFFLE] = subgroup & VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  has[FEATURE_SUBGROUP_SHUFFLE_RELATIVE] = subgroup & VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
  has[FEATURE_SUBGROUP_CLUSTERED] = subgroup & VK_SUBGROUP_FEATURE_CLUSTERED_BIT;
  has[FEATURE_SUBGROUP_QUAD] = subgroup & VK_SUBGROUP_FEATURE_QUAD_BIT;
  has[FEATURE_SUBGROUP_EXTENDED_TYPES] = all.v12.shaderSubgroupExtendedTypes;
  return all.core.features.shaderInt64 && all.v12.bufferDeviceAddress && all.v12.timelineSemaphore &&
         all.v12.scalarBlockLayout;
}

static int rank_of(VkPhysicalDeviceType type) {
  static const VkPhysicalDeviceType WORST_FIRST[] = {
      VK_PHYSICAL_DEVICE_TYPE_CPU, VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
      VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
  for (int rank = 0; rank < (int)COUNT_OF(WORST_FIRST); rank++)
    if (WORST_FIRST[rank] == type)
      return rank;
  return 0;
}

bool adapter_describe(VkPhysicalDevice handle, Adapter *adapter) {
  VkPhysicalDeviceProperties base;
  vkGetPhysicalDeviceProperties(handle, &base);
  if (base.apiVersion < VK_API_VERSION_1_2)
    return false;
  *adapter = (Adapter){.handle = handle, .rank = rank_of(base.deviceType)};
  VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                            .pNext = &driver};
  query_property(adapter, &v11);

  GpuInfo *info = &adapter->info;
  snprintf(info->name, sizeof info->name, "%s", base.deviceName);
  snprintf(info->driver, sizeof info->driver, "%s", driver.driverInfo);
  info->is_cpu = base.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  info->quirks = quirks_of(&driver);
  info->subgroup_size = v11.subgroupSize;
  info->max_threads =
      (uint32_t)smaller(base.limits.maxComputeWorkGroupInvocations, base.limits.maxComputeWorkGroupSize[0]);
  info->shared_bytes = base.limits.maxComputeSharedMemorySize;
  info->push_bytes = (uint32_t)smaller(base.limits.maxPushConstantsSize, 256);
  info->max_allocation = v11.maxMemoryAllocationSize;
  info->seconds_per_tick = 1e-9 * base.limits.timestampPeriod;
  info->resident_threads = resident_threads(adapter, find_extensions(adapter));
  describe_memory(adapter);
  return find_queue_family(adapter) && describe_features(adapter, v11.subgroupSupportedOperations);
}

VkResult adapter_open(const Adapter *adapter, VkDevice *device) {
  const bool *has = adapter->info.features;
  Features on;
  link_features(adapter, &on);
  on.core.features.shaderInt64 = on.v12.bufferDeviceAddress = VK_TRUE;
  on.v12.timelineSemaphore = on.v12.scalarBlockLayout = VK_TRUE;
  on.core.features.shaderFloat64 = has[FEATURE_FLOAT64];
  on.v12.shaderInt8 = on.v12.storageBuffer8BitAccess = has[FEATURE_INT8];
  on.core.features.shaderInt16 = on.v11.storageBuffer16BitAccess = has[FEATURE_INT16];
  on.v12.shaderBufferInt64Atomics = has[FEATURE_INT64_ATOMICS];
  on.v12.shaderSharedInt64Atomics = has[FEATURE_SHARED_INT64_ATOMICS];
  on.v12.shaderSubgroupExtendedTypes = has[FEATURE_SUBGROUP_EXTENDED_TYPES];
  on.floats.shaderBufferFloat32AtomicAdd = has[FEATURE_FLOAT_ATOMIC_ADD];
  on.floats.shaderBufferFloat64AtomicAdd = has[FEATURE_DOUBLE_ATOMIC_ADD];
  on.floats.shaderSharedFloat32AtomicAdd = on.floats.shaderSharedFloat32Atomics =
      has[FEATURE_SHARED_FLOAT_ATOMIC_ADD];
  on.floats.shaderSharedFloat64AtomicAdd = on.floats.shaderSharedFloat64Atomics =
      has[FEATURE_SHARED_DOUBLE_ATOMIC_ADD];

  const char *extensions[2];
  uint32_t extension_count = 0;
  if (adapter->has_float_atomics)
    extensions[extension_count++] = VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME;
  if (adapter->is_portability_subset)
    extensions[extension_count++] = PORTABILITY_SUBSET;
  const float priority = 1;
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = adapter->queue_family,
                                   .queueCount = 1,
                                   .pQueuePriorities = &priority};
  VkDeviceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &on.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = extensions};
  return vkCreateDevice(adapter->handle, &create, NULL, device);
}
