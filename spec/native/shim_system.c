// The shim under POSIX, where it is preloaded.
#include "shim.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <time.h>

void stand_in_front(lua_State *L) {
  (void)L;
}

void *find_real(const char *name) {
  static void *loader;
  if (!loader)
    loader = dlopen("libvulkan.so.1", RTLD_NOW);
  return dlsym(loader, name);
}

void press_control_c(void) {
  raise(SIGINT);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *now) {
  static int (*_Atomic real)(clockid_t, struct timespec *);
  if (!real)
    real = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
  int result = real(clock, now);
  Dl_info caller;
  if (shim.skipped_seconds > 0 && dladdr(__builtin_return_address(0), &caller) &&
      strstr(caller.dli_fname, "enki/core."))
    now->tv_sec += shim.skipped_seconds;
  return result;
}
