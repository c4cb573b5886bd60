#include "os/thread.h"

#include "base/numbers.h"

#include <pthread.h>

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
