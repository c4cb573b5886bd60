#include "os/exit.h"

#include "os/process.h"

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static ExitWatch *watches;
static Once fork_watch = NOT_YET;

static void lock(void) {
  pthread_mutex_lock(&open_lock);
}

static void unlock(void) {
  pthread_mutex_unlock(&open_lock);
}

// A child that was forked while another thread held the lock could never exit.
static void watch_forks(void) {
  process_on_fork(lock, unlock, unlock);
}

static void finish_all(void) {
  lock();
  for (ExitWatch *watch = watches; watch; watch = watch->next)
    watch->finish(watch->data, pthread_equal(watch->thread, pthread_self()));
  unlock();
}

// LLVM registers the destructors of its tables as it first compiles, which may be after any handler of ours.
static void finish_early(void) {
  lock();
  for (ExitWatch *watch = watches; watch; watch = watch->next)
    if (pthread_equal(watch->thread, pthread_self()) && watch->must_finish_early(watch->data))
      watch->finish(watch->data, true);
  unlock();
}

bool exit_watch(ExitWatch *watch, Error *error) {
  // Again for each device, to stay ahead of a driver that was loaded since. A second run finds nothing to do.
  if (!process_on_exit(finish_early, finish_all))
    return FAIL_HOST_MEMORY(error);
  run_once(&fork_watch, watch_forks);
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
