// The entry points that the Vulkan loader looks for. All that is not overridden goes straight to the real
// driver, whose handles are used as they are.
#include "pose.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef VkResult (*Negotiate)(uint32_t *version);

enum { USUAL_LANES = 8 };

static void *library;
static PFN_vkGetInstanceProcAddr find_real;

// A driver's functions are the same for all its instances and devices, so each is kept as it is first found.
static Override found[32];
static pthread_mutex_t found_lock = PTHREAD_MUTEX_INITIALIZER;

static Override *entry_of(const char *name) {
  Override *entry = found;
  while (entry->name && strcmp(entry->name, name) != 0)
    entry++;
  return entry;
}

PFN_vkVoidFunction real_function(const char *name) {
  pthread_mutex_lock(&found_lock);
  PFN_vkVoidFunction function = entry_of(name)->function;
  pthread_mutex_unlock(&found_lock);
  return function;
}

static void keep(const char *name, PFN_vkVoidFunction function) {
  pthread_mutex_lock(&found_lock);
  *entry_of(name) = (Override){name, function};
  pthread_mutex_unlock(&found_lock);
}

static PFN_vkVoidFunction find_for_device(VkDevice device, const char *name);

static PFN_vkVoidFunction choose(const char *name, PFN_vkVoidFunction real) {
  static const Override FINDING[] = {OVERRIDE(vkGetDeviceProcAddr, find_for_device), {NULL, NULL}};
  static const Override *const POSING[] = {FINDING, DESCRIBING, ALLOCATING, RUNNING, NULL};
  static const Override *const COMPILING[] = {FINDING, ONLY_COMPILING, NULL};
  for (const Override *const *list = profile()->only_compiles ? COMPILING : POSING; real && *list; list++) {
    for (const Override *override = *list; override->name; override++) {
      if (strcmp(override->name, name) == 0) {
        keep(override->name, real);
        return override->function;
      }
    }
  }
  return real;
}

static PFN_vkVoidFunction find_for_device(VkDevice device, const char *name) {
  return choose(name, REAL(vkGetDeviceProcAddr)(device, name));
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  char width[16];
  snprintf(width, sizeof width, "%u", 32 * profile()->lanes.real);
  if (profile()->lanes.real)
    setenv("LP_NATIVE_VECTOR_WIDTH", width, 0);
  // Mesa 22's cache would hand back code that was compiled for another width.
  if (profile()->lanes.real != USUAL_LANES)
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  const char *path = getenv("ENKI_POSE_DRIVER");
  library = dlopen(path ? path : "libvulkan_lvp.so", RTLD_NOW);
  if (!library) {
    fprintf(stderr, "%s\n", dlerror());
    return VK_ERROR_INCOMPATIBLE_DRIVER;
  }
  find_real = (PFN_vkGetInstanceProcAddr)dlsym(library, "vk_icdGetInstanceProcAddr");
  // From 6 on, the loader would look for more entry points than these.
  *version = *version < 5 ? *version : 5;
  return ((Negotiate)dlsym(library, __func__))(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
  return choose(name, find_real(instance, name));
}
