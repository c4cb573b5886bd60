#include "runtime/exit.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static Context *open_contexts;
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

void exit_report(Context *context) {
  Error error;
  if (!gpu_usable(context->gpu, &error))
    return;
  context->quiet_depth = 0;
  gpu_set_interrupt_check(context->gpu, NULL, NULL);
  if (!context_wait(context, &error))
    fprintf(stderr, "%s%senki[%s]: %s\n", error.place, error.place[0] ? ": " : "",
            ERROR_KIND_NAMES[error.kind], error.message);
}

static void finish_all(void) {
  lock();
  for (Context *context = open_contexts; context; context = context->next_open) {
    if (!context_is_ours(context))
      continue;
    // Another thread may be in the middle of a call on its own context.
    if (pthread_equal(context->thread, pthread_self()))
      exit_report(context);
    else
      gpu_drain(context->gpu);
  }
  unlock();
}

#ifdef __GLIBC__
static void end_if_forked(int status, void *opener) {
  if ((intptr_t)opener == getpid())
    return;
  fflush(NULL);
  _exit(status);
}
#endif

// Makes a forked child's exit stop short of the handlers registered so far, which include the driver's.
// NVIDIA's would tear down the parent's device, and Mesa's would wait for a lock whose thread the child
// lacks. Only glibc tells a handler the exit status.
static bool skip_handlers_when_forked(void) {
#ifdef __GLIBC__
  return on_exit(end_if_forked, (void *)(intptr_t)getpid()) == 0; // NOLINT(performance-no-int-to-ptr)
#else
  return true;
#endif
}

bool exit_watch(Context *context, Error *error) {
  if (!skip_handlers_when_forked())
    return FAIL_HOST_MEMORY(error);
  // Again for each device, to stay ahead of a driver that was loaded since. A second run finds nothing to do.
  if (atexit(finish_all) != 0)
    return FAIL_HOST_MEMORY(error);
  pthread_once(&fork_watch, watch_forks);
  context->thread = pthread_self();
  lock();
  context->next_open = open_contexts;
  open_contexts = context;
  unlock();
  return true;
}

void exit_unwatch(Context *context) {
  lock();
  Context **link = &open_contexts;
  while (*link != context)
    link = &(*link)->next_open;
  *link = context->next_open;
  unlock();
}
