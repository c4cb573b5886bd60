// A Vulkan driver that stands in front of a real one, and describes its device as another vendor's. The work
// really runs, on lavapipe, under the plans that enki makes for a GPU. The validation layer sits above it,
// and so holds enki to the limits of the pose.
//
// ENKI_POSE names a profile of profiles.c, and ENKI_POSE_DRIVER the real driver's library.
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
  const char *name;
  // The device is left as it is, and nothing that is submitted runs: for a driver that has no hardware.
  bool only_compiles;
  uint32_t vendor;
  VkPhysicalDeviceType type;
  const char *lacks[8]; // fields of Vulkan's feature structures
  const char *adds;     // an extension
  uint32_t shared_bytes;
  uint32_t multiprocessors; // that the added extension counts
  struct {
    uint32_t real;               // that lavapipe is started with
    uint32_t reported, min, max; // zeros to tell the truth
    bool can_be_required;
  } lanes;
  bool keeps_halves; // their subnormals, so that enki leaves their arithmetic to the driver
  uint32_t timestamp_bits;
  float timestamp_period;
  VkDeviceSize max_buffer;
  VkPhysicalDeviceMemoryProperties memory;
} Profile;

// Aborts if ENKI_POSE names none.
const Profile *profile(void);

// The real driver's function, which any device or instance made so far can be given to.
PFN_vkVoidFunction real_function(const char *name);
#define REAL(name) ((PFN_##name)real_function(#name))

typedef struct {
  const char *name;
  PFN_vkVoidFunction function;
} Override;

// clang-format off
#define OVERRIDE(name, function) {#name, (PFN_vkVoidFunction)(function)}
// clang-format on

// Each ends with a NULL name.
extern const Override DESCRIBING[], ALLOCATING[], RUNNING[], ONLY_COMPILING[];
