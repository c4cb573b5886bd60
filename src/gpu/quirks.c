// Every known driver fault that gives wrong answers, crashes or hangs, keyed to the driver that has it.
#include "gpu/internal.h"

#include <stdlib.h>
#include <string.h>

// Lavapipe's driverVersion is a constant, so the release comes from text such as "Mesa 22.3.6 (LLVM 15.0.6)".
static long mesa_release(const char *info) {
  const char *mesa = strstr(info, "Mesa ");
  return mesa ? strtol(mesa + strlen("Mesa "), NULL, 10) : 0;
}

static GpuQuirks nvidia_quirks(void) {
  return (GpuQuirks){
      // A negated 8- or 16-bit integer that is widened again has not wrapped: -int8_t(-128) gives 128.
      .skips_narrowing = true,
      // Lanes that part inside a divergent loop meet again after each `if`, so they can share one atomic
      // update. No other driver has been seen to keep to that.
      .reconverges = true,
      // It reports a largest allocation of 4 GiB and serves larger ones, which Vulkan allows.
      .exceeds_allocation_limit = true,
  };
}

static GpuQuirks lavapipe_quirks(long release) {
  // Faults that Mesa 22 has and 26 does not are assumed of the releases between.
  bool is_old = release < 26;
  return (GpuQuirks){
      // All the loops of a subgroup share one budget of iterations, and end silently once it is spent.
      // Mesa 22 has this and 25 does not; probe.c lifts it wherever a longer loop runs to its end.
      .loop_cap = 65535,
      // Control flow nested this deep computes wrong values.
      .nesting_cap = 80,
      // Device and workgroup fences (Mesa 22) and subgroupBarrier (Mesa 26) run as barrier(), which abandons
      // invocations in divergent code. Subgroup-scope fences do not, and a CPU's atomics order the rest.
      .fences_are_barriers = true,
      // A load at a uniform address can run although no lane reaches it, so even a skipped index must be
      // valid.
      .unmasked_loads = true,
      // The address of such a load can be null, if it passed through a loop that no lane ran. Mesa 26 has
      // this, and 22 does not.
      .loses_uniform_addresses = release > 22,
      // An integer atomic on a buffer, given the bits of a computed float, runs as a float one: it then does
      // nothing, or aborts the process.
      .mistypes_atomic_operands = is_old,
      // A value that a loop read before its only exit is overwritten, in the lanes that have left, by the
      // turns of those that go on. With a second exit the driver keeps it for each lane.
      .loses_last_turn = is_old,
      // `int64_t(x) < 4` has one answer for every int x, even if the two meet through variables and calls.
      .misorders_widened = is_old,
      // Arithmetic with a constant zero is cut short as if on integers: NaN * 0 is 0, and 1 / 0 anything.
      .folds_float_zeros = true,
      // Compiling a read of a constant array at a variable index takes time cubic in its length.
      .slow_constant_tables = is_old,
      // Destroying a pipeline waits for whatever is running, which may be waiting for the host. Mesa 26 has
      // this, and 22 does not.
      .destroying_waits = release > 22,
  };
}

// From MoltenVK's source; no Mac has run this. Its driverVersion is decimal, 10400 for 1.4.0, and the fifth
// byte of its cache's identifier is the major version of macOS.
static GpuQuirks moltenvk_quirks(const VkPhysicalDeviceProperties *device) {
  bool is_old = device->driverVersion < 10400;
  return (GpuQuirks){
      // Metal has had fences since 3.2, in macOS 15. Without them, each becomes a barrier of the workgroup,
      // which is undefined in a lock's divergent code and orders nothing between workgroups.
      .lacks_fences = is_old || device->pipelineCacheUUID[4] < 15,
      // Metal's fast math stays on although a shader asks to keep NaN, so `isnan` can fold to false.
      .assumes_finite = is_old,
  };
}

GpuQuirks quirks_of(const VkPhysicalDeviceProperties *device,
                    const VkPhysicalDeviceDriverProperties *driver) {
  switch (driver->driverID) {
  case VK_DRIVER_ID_NVIDIA_PROPRIETARY:
    return nvidia_quirks();
  case VK_DRIVER_ID_MESA_LLVMPIPE:
    return lavapipe_quirks(mesa_release(driver->driverInfo));
  case VK_DRIVER_ID_MOLTENVK:
    return moltenvk_quirks(device);
  default:
    return (GpuQuirks){0};
  }
}
