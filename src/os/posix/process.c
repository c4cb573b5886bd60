#include "os/process.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int process_id(void) {
  return getpid();
}

void process_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  pthread_atfork(before, in_parent, in_child);
}

#ifdef __GLIBC__
// glibc runs a thread's own destructors before every exit handler, and the main thread's only at exit.
// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, readability-identifier-naming)
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *in_library);

static void call_handler(void *handler) {
  ((void (*)(void))handler)();
}

// Makes a forked child's exit stop short of the handlers registered so far, which include the driver's.
// NVIDIA's would tear down the parent's device, and Mesa's would wait for a lock whose thread the child
// lacks. Only glibc tells a handler the exit status.
static void end_if_forked(int status, void *opener) {
  if ((intptr_t)opener == getpid())
    return;
  fflush(NULL);
  _exit(status);
}

static bool add_glibc_handlers(void (*early)(void)) {
  static char in_library;
  return on_exit(end_if_forked, (void *)(intptr_t)getpid()) == 0 && // NOLINT(performance-no-int-to-ptr)
         (gettid() != getpid() || __cxa_thread_atexit_impl(call_handler, (void *)early, &in_library) == 0);
}
#else
static bool add_glibc_handlers(void (*early)(void)) {
  (void)early;
  return true;
}
#endif

bool process_on_exit(void (*early)(void), void (*usual)(void)) {
  return add_glibc_handlers(early) && atexit(usual) == 0;
}
