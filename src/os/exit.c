#include "os/exit.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static ExitWatch *watches;
static pthread_once_t fork_watch = PTHREAD_ONCE_INIT;

static void lock(void) {
  pthread_mutex_lock(&open_lock);
}

static void unlock(void) {
  pthread_mutex_unlock(&open_lock);
}

// A child that was forked while another thread held the lock could never exit.
static void watch_forks(void) {
  pthread_atfork(lock, unlock, unlock);
}

static void finish_all(void) {
  lock();
  for (ExitWatch *watch = watches; watch; watch = watch->next)
    watch->finish(watch->data, pthread_equal(watch->thread, pthread_self()));
  unlock();
}

#ifdef __GLIBC__
// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, readability-identifier-naming)
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *in_library);

// LLVM registers the destructors of its tables as it first compiles, which may be after any handler of ours.
// glibc runs a thread's own destructors before all of those, and the main thread's only at exit.
static void finish_early(void *unused) {
  (void)unused;
  lock();
  for (ExitWatch *watch = watches; watch; watch = watch->next)
    if (pthread_equal(watch->thread, pthread_self()) && watch->must_finish_early(watch->data))
      watch->finish(watch->data, true);
  unlock();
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

static bool add_glibc_handlers(void) {
  return on_exit(end_if_forked, (void *)(intptr_t)getpid()) == 0 && // NOLINT(performance-no-int-to-ptr)
         (gettid() != getpid() || __cxa_thread_atexit_impl(finish_early, NULL, (void *)&watches) == 0);
}
#else
static bool add_glibc_handlers(void) {
  return true;
}
#endif

bool exit_watch(ExitWatch *watch, Error *error) {
  if (!add_glibc_handlers())
    return FAIL_HOST_MEMORY(error);
  // Again for each device, to stay ahead of a driver that was loaded since. A second run finds nothing to do.
  if (atexit(finish_all) != 0)
    return FAIL_HOST_MEMORY(error);
  pthread_once(&fork_watch, watch_forks);
  watch->thread = pthread_self();
  lock();
  watch->next = watches;
  watches = watch;
  unlock();
  return true;
}

void exit_unwatch(ExitWatch *watch) {
  lock();
  ExitWatch **link = &watches;
  while (*link != watch)
    link = &(*link)->next;
  *link = watch->next;
  unlock();
}
