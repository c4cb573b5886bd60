#include "os/thread.h"

#include "base/numbers.h"

void start_detached_thread(void *(*work)(void *data), void *data) {
  Thread thread;
  if (start_deaf_thread(&thread, work, data))
    pthread_detach(thread);
}

void run_once(Once *once, void (*work)(void)) {
  pthread_once(once, work);
}

bool run_on_large_stack(void *(*work)(void *data), void *data) {
  pthread_attr_t attributes;
  Thread thread;
  if (pthread_attr_init(&attributes) != 0)
    return false;
  bool started = pthread_attr_setstacksize(&attributes, 64 * MIB) == 0 &&
                 pthread_create(&thread, &attributes, work, data) == 0;
  if (started)
    pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}
