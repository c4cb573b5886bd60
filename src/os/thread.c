#include "os/thread.h"

#include "base/numbers.h"

#include <signal.h>

bool start_deaf_thread(pthread_t *thread, void *(*work)(void *data), void *data) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(thread, NULL, work, data) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

bool run_on_large_stack(void *(*work)(void *data), void *data) {
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) != 0)
    return false;
  bool started = pthread_attr_setstacksize(&attributes, 64 * MIB) == 0 &&
                 pthread_create(&thread, &attributes, work, data) == 0;
  if (started)
    pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}
