// The devices that the specs pose as. Each has its family's hardest traits together. Counts of
// multiprocessors and the largest buffers are scaled down, so that lavapipe reaches them.
#include "pose.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB ((VkDeviceSize)1 << 20)
#define GIB (1024 * MIB)

enum {
  LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
  COHERENT = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
  CACHED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
  LOCAL_HEAP = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT,
};

static const Profile PROFILES[] = {
    // Tiger Lake's features, and Meteor Lake's memory, whose only cached type is not coherent.
    {.name = "intel",
     .vendor = 0x8086,
     .type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
     .lacks = {"shaderFloat64", "shaderSharedInt64Atomics"},
     .shared_bytes = 65536,
     .lanes = {.real = 16, .reported = 32, .min = 8, .max = 32, .can_be_required = true},
     .timestamp_bits = 36,
     .timestamp_period = 52.083F,
     .max_buffer = GIB,
     .memory = {3, {{LOCAL, 0}, {LOCAL | COHERENT, 0}, {LOCAL | CACHED, 0}}, 1, {{8 * GIB, LOCAL_HEAP}}}},
    // Apple silicon, through MoltenVK.
    {.name = "apple",
     .vendor = 0x106b,
     .type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
     .lacks = {"shaderFloat64", "shaderBufferInt64Atomics", "shaderSharedInt64Atomics"},
     .adds = "VK_KHR_portability_subset",
     .shared_bytes = 32768,
     .lanes = {.real = 8, .reported = 8, .min = 4, .max = 8},
     .timestamp_bits = 64,
     .timestamp_period = 1,
     .max_buffer = 2 * GIB,
     .memory = {2, {{LOCAL, 0}, {LOCAL | COHERENT | CACHED, 0}}, 1, {{8 * GIB, LOCAL_HEAP}}}},
    // An integrated Radeon on Windows: two small device heaps beside a large host heap.
    {.name = "amd",
     .vendor = 0x1002,
     .type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
     .adds = VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME,
     .shared_bytes = 32768,
     .multiprocessors = 8,
     .lanes = {.real = 8, .reported = 8, .min = 4, .max = 8, .can_be_required = true},
     .timestamp_bits = 64,
     .timestamp_period = 10,
     .max_buffer = GIB - 4,
     .memory = {4,
                {{LOCAL, 0}, {COHERENT, 1}, {LOCAL | COHERENT, 2}, {COHERENT | CACHED, 1}},
                3,
                {{256 * MIB, LOCAL_HEAP}, {15 * GIB, 0}, {256 * MIB, LOCAL_HEAP}}}},
    // A discrete GeForce without resizable BAR: little of its memory can be mapped.
    {.name = "nvidia",
     .vendor = 0x10de,
     .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
     .adds = VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME,
     .shared_bytes = 49152,
     .multiprocessors = 16,
     .keeps_halves = true,
     .lanes = {.real = 8},
     .timestamp_bits = 64,
     .timestamp_period = 1,
     .max_buffer = 2 * GIB,
     .memory = {5,
                {{0, 1}, {LOCAL, 0}, {COHERENT, 1}, {COHERENT | CACHED, 1}, {LOCAL | COHERENT, 2}},
                3,
                {{4 * GIB, LOCAL_HEAP}, {12 * GIB, 0}, {214 * MIB, LOCAL_HEAP}}}},
    {.name = "compiler", .only_compiles = true},
};

const Profile *profile(void) {
  const char *name = getenv("ENKI_POSE");
  for (size_t i = 0; name && i < COUNT_OF(PROFILES); i++)
    if (strcmp(PROFILES[i].name, name) == 0)
      return &PROFILES[i];
  fprintf(stderr, "ENKI_POSE must be one of:");
  for (size_t i = 0; i < COUNT_OF(PROFILES); i++)
    fprintf(stderr, " %s", PROFILES[i].name);
  fprintf(stderr, "\n");
  abort();
}
