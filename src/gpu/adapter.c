// What one physical device can do, and a logical device with those features on.
#include "base/numbers.h"
#include "gpu/internal.h"
#include "os/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const EXTENSION_NAMES[EXTENSION_COUNT] = {
    [EXTENSION_FLOAT_ATOMICS] = VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
    [EXTENSION_SUBGROUP_SIZES] = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME,
    [EXTENSION_PORTABILITY] = "VK_KHR_portability_subset",
    [EXTENSION_SWAPCHAIN] = VK_KHR_SWAPCHAIN_EXTENSION_NAME,
    [EXTENSION_MAINTENANCE_4] = VK_KHR_MAINTENANCE_4_EXTENSION_NAME,
    [EXTENSION_NVIDIA_COUNTS] = VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME,
    [EXTENSION_AMD_COUNTS] = VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME,
};

// For a driver that does not count its multiprocessors: enough to fill a large GPU, and what a small one
// holds.
enum { GUESSED_RESIDENT_THREADS = 64 * 2048, GUESSED_WAVE_THREADS = 16384 };

// A GPU that can run subgroups this narrow gives each lane fewer registers in wider ones. At Intel's reported
// 32, the sort spills hundreds.
enum { PREFERRED_LANES = 16 };

typedef struct {
  VkPhysicalDeviceFeatures2 core;
  VkPhysicalDeviceVulkan11Features v11;
  VkPhysicalDeviceVulkan12Features v12;
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats;
  VkPhysicalDeviceSubgroupSizeControlFeaturesEXT sizes;
} Features;

static void link_features(const Adapter *adapter, Features *features) {
  *features = (Features){
      .core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features->v11},
      .v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features->v12},
      .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
      .floats = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
      .sizes = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT},
  };
  features->floats.pNext = adapter->has[EXTENSION_SUBGROUP_SIZES] ? &features->sizes : NULL;
  features->v12.pNext = adapter->has[EXTENSION_FLOAT_ATOMICS] ? &features->floats : features->floats.pNext;
}

// A list that cannot be read must not pass for an empty one: it holds limits that enki has to keep to.
static bool find_extensions(Adapter *adapter) {
  uint32_t count;
  if (vkEnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, NULL) < 0)
    return false;
  VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
  bool listed =
      extensions && vkEnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, extensions) >= 0;
  for (uint32_t i = 0; listed && i < count; i++)
    for (Extension known = 0; known < EXTENSION_COUNT; known++)
      adapter->has[known] |= strcmp(extensions[i].extensionName, EXTENSION_NAMES[known]) == 0;
  free(extensions);
  return listed;
}

static void query_property(const Adapter *adapter, void *property) {
  VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                     .pNext = property};
  vkGetPhysicalDeviceProperties2(adapter->handle, &all);
}

// 0 if the driver does not say.
static uint32_t count_threads(const Adapter *adapter) {
  if (adapter->info.is_cpu)
    return machine_cores() * adapter->info.subgroup_size;
  if (adapter->has[EXTENSION_NVIDIA_COUNTS]) {
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV sm = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
    query_property(adapter, &sm);
    return sm.shaderSMCount * sm.shaderWarpsPerSM * adapter->info.subgroup_size;
  }
  if (adapter->has[EXTENSION_AMD_COUNTS]) {
    VkPhysicalDeviceShaderCorePropertiesAMD core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
    query_property(adapter, &core);
    return core.shaderEngineCount * core.shaderArraysPerEngineCount * core.computeUnitsPerShaderArray *
           core.simdPerComputeUnit * core.wavefrontsPerSimd * core.wavefrontSize;
  }
  return 0;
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
    adapter->timestamp_bits = families[i].timestampValidBits;
    adapter->info.features[FEATURE_TIMESTAMPS] = adapter->timestamp_bits > 0;
    if (!(flags & VK_QUEUE_GRAPHICS_BIT))
      break;
  }
  return found;
}

static uint64_t largest_buffer(const Adapter *adapter, uint64_t largest_allocation) {
  VkPhysicalDeviceMaintenance4PropertiesKHR limits = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES_KHR, .maxBufferSize = UINT64_MAX};
  if (adapter->has[EXTENSION_MAINTENANCE_4])
    query_property(adapter, &limits);
  return smaller(limits.maxBufferSize,
                 adapter->info.quirks.exceeds_allocation_limit ? UINT64_MAX : largest_allocation);
}

// A driver that has several sizes of subgroup picks one for each pipeline, whatever it reports, unless the
// pipeline asks.
static void choose_subgroups(Adapter *adapter, const VkPhysicalDeviceSubgroupSizeControlFeaturesEXT *can) {
  if (!adapter->has[EXTENSION_SUBGROUP_SIZES])
    return;
  GpuInfo *info = &adapter->info;
  VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
  query_property(adapter, &sizes);
  info->has_steady_subgroups = adapter->fills_subgroups = can->computeFullSubgroups;
  adapter->requires_subgroup_size = can->subgroupSizeControl &&
                                    sizes.minSubgroupSize < sizes.maxSubgroupSize &&
                                    sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
  if (!adapter->requires_subgroup_size)
    return;
  if (sizes.minSubgroupSize <= PREFERRED_LANES)
    info->subgroup_size = (uint32_t)smaller(info->subgroup_size, PREFERRED_LANES);
  info->max_threads = (uint32_t)smaller(info->max_threads,
                                        (uint64_t)sizes.maxComputeWorkgroupSubgroups * info->subgroup_size);
}

// The widest floats that can have a mode, together with halves. Some devices have one setting for all widths.
static uint32_t widest_with(VkShaderFloatControlsIndependence independence, bool for_halves,
                            bool for_others) {
  return !for_halves                                                 ? 0
         : for_others                                                ? 64
         : independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL ? 16
                                                                     : 0;
}

static void describe_floats(Adapter *adapter, const VkPhysicalDeviceFloatControlsProperties *floats) {
  adapter->info.quirks.assumes_finite |=
      !floats->shaderSignedZeroInfNanPreserveFloat32 ||
      (adapter->info.features[FEATURE_FLOAT64] && !floats->shaderSignedZeroInfNanPreserveFloat64);
  FloatModes *modes = &adapter->float_modes;
  modes->keeps_specials = !adapter->info.quirks.assumes_finite;
  modes->widest_subnormal =
      widest_with(floats->denormBehaviorIndependence, floats->shaderDenormPreserveFloat16,
                  floats->shaderDenormPreserveFloat32 && floats->shaderDenormPreserveFloat64);
  modes->widest_rounded =
      widest_with(floats->roundingModeIndependence, floats->shaderRoundingModeRTEFloat16,
                  floats->shaderRoundingModeRTEFloat32 && floats->shaderRoundingModeRTEFloat64);
  if (modes->widest_rounded && floats->roundingModeIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL)
    modes->widest_rounded = 16;
  adapter->info.quirks.misrounds_halves |= !modes->widest_subnormal || !modes->widest_rounded ||
                                           !modes->keeps_specials ||
                                           !floats->shaderSignedZeroInfNanPreserveFloat16;
  modes->defines_halves = !adapter->info.quirks.misrounds_halves;
}

static bool describe_features(Adapter *adapter, VkSubgroupFeatureFlags subgroup) {
  Features all;
  link_features(adapter, &all);
  vkGetPhysicalDeviceFeatures2(adapter->handle, &all.core);
  bool *has = adapter->info.features;
  has[FEATURE_FLOAT64] = all.core.features.shaderFloat64;
  has[FEATURE_INT8] = all.v12.shaderInt8 && all.v12.storageBuffer8BitAccess;
  has[FEATURE_INT16] = all.core.features.shaderInt16 && all.v11.storageBuffer16BitAccess;
  has[FEATURE_FLOAT16] = all.v12.shaderFloat16 && has[FEATURE_INT16];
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
  has[FEATURE_FENCES] = !adapter->info.quirks.lacks_fences;
  choose_subgroups(adapter, &all.sizes);
  return all.core.features.shaderInt64 && all.v12.bufferDeviceAddress && all.v12.timelineSemaphore &&
         all.v12.scalarBlockLayout;
}

// A system resets a GPU whose submission runs too long. Vulkan does not say when, so this is the least known:
// Linux's i915 allows 640 ms, and Windows and recent amdgpu 2 s.
static double watchdog_seconds(uint32_t vendor) {
  enum { INTEL = 0x8086 };
  return vendor == INTEL ? 0.64 : 2;
}

// NVIDIA's driver takes an interrupt for each signal. In a virtual machine that stops one core for 30 µs,
// which nearly triples the round trips of a program that runs there. Mesa's driver for these GPUs has not
// been run.
static bool has_costly_signals(const Adapter *adapter, uint32_t driver) {
  enum { MESA_NVK = 24 }; // older headers have no name for it
  return adapter->has[EXTENSION_NVIDIA_COUNTS] && driver != MESA_NVK;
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
  VkPhysicalDeviceFloatControlsProperties floats = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                             .pNext = &floats};
  VkPhysicalDeviceVulkan11Properties v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                            .pNext = &driver};
  query_property(adapter, &v11);

  GpuInfo *info = &adapter->info;
  snprintf(info->name, sizeof info->name, "%s", base.deviceName);
  snprintf(info->driver, sizeof info->driver, "%s", driver.driverInfo);
  info->is_cpu = base.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  info->is_discrete = base.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  info->part_seconds = watchdog_seconds(base.vendorID) / 10;
  info->quirks = quirks_of(&base, &driver);
  info->subgroup_size = v11.subgroupSize;
  info->max_threads =
      (uint32_t)smaller(base.limits.maxComputeWorkGroupInvocations, base.limits.maxComputeWorkGroupSize[0]);
  info->shared_bytes = base.limits.maxComputeSharedMemorySize;
  info->push_bytes = (uint32_t)smaller(base.limits.maxPushConstantsSize, GPU_MAX_PUSH_BYTES);
  info->seconds_per_tick = 1e-9 * base.limits.timestampPeriod;
  if (!find_extensions(adapter) || !find_queue_family(adapter) ||
      !describe_features(adapter, v11.subgroupSupportedOperations))
    return false;
  adapter->has_costly_signals = has_costly_signals(adapter, driver.driverID);
  adapter->asked_lanes = info->subgroup_size;
  uint32_t threads = count_threads(adapter);
  info->resident_threads = threads ? threads : GUESSED_RESIDENT_THREADS;
  info->wave_threads = info->is_cpu ? 0 : threads ? threads : GUESSED_WAVE_THREADS;
  describe_floats(adapter, &floats);
  memory_describe(adapter, largest_buffer(adapter, v11.maxMemoryAllocationSize));
  return true;
}

VkResult adapter_open(const Adapter *adapter, VkDevice *device) {
  const bool *has = adapter->info.features;
  Features on;
  link_features(adapter, &on);
  on.core.features.shaderInt64 = on.v12.bufferDeviceAddress = VK_TRUE;
  on.v12.timelineSemaphore = on.v12.scalarBlockLayout = VK_TRUE;
  on.core.features.shaderFloat64 = has[FEATURE_FLOAT64];
  on.v12.shaderFloat16 = has[FEATURE_FLOAT16];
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
  on.sizes.computeFullSubgroups = adapter->fills_subgroups;
  on.sizes.subgroupSizeControl = adapter->requires_subgroup_size;

  const char *extensions[EXTENSION_COUNT];
  uint32_t extension_count = 0;
  for (Extension extension = 0; extension < EXTENSION_MAINTENANCE_4; extension++)
    if (adapter->has[extension])
      extensions[extension_count++] = EXTENSION_NAMES[extension];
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
