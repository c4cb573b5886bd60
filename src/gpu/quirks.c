// Every known driver fault that gives wrong answers or crashes, keyed to the driver that has it.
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
      // In a forked child, the driver's exit handler tears down the parent's device, and crashes or hangs.
      .breaks_forked_exit = true,
      // Lanes that part inside a divergent loop meet again after each `if`, so they can share one atomic
      // update. No other driver has been seen to keep to that.
      .reconverges = true,
  };
}

static GpuQuirks lavapipe_quirks(long release) {
  // Faults that Mesa 22 has and 26 does not are assumed of the releases between.
  bool is_old = release < 26;
  return (GpuQuirks){
      // All the loops of a subgroup share one budget of iterations, and end silently once it is spent.
      .loop_cap = is_old ? 65535 : 0,
      // Control flow nested this deep computes wrong values.
      .nesting_cap = 80,
      // Device and workgroup fences (Mesa 22) and subgroupBarrier (Mesa 26) run as barrier(), which abandons
      // invocations in divergent code. Subgroup-scope fences do not, and a CPU's atomics order the rest.
      .fences_are_barriers = true,
      // A load at a uniform address can run although no lane reaches it, so even a skipped index must be
      // valid.
      .unmasked_loads = true,
      // An integer atomic on a buffer, given the bits of a computed float, runs as a float one: it then does
      // nothing, or aborts the process.
      .mistypes_atomic_operands = is_old,
      // Compiling a read of a constant array at a variable index takes time cubic in its length.
      .slow_constant_tables = is_old,
      // The process crashes if LLVM's statics are destroyed while a dispatch is still being compiled.
      .crashes_on_busy_exit = true,
  };
}

GpuQuirks quirks_of(const VkPhysicalDeviceDriverProperties *driver) {
  switch (driver->driverID) {
  case VK_DRIVER_ID_NVIDIA_PROPRIETARY:
    return nvidia_quirks();
  case VK_DRIVER_ID_MESA_LLVMPIPE:
    return lavapipe_quirks(mesa_release(driver->driverInfo));
  default:
    return (GpuQuirks){0};
  }
}
