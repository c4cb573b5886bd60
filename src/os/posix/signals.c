#include "os/interrupt.h"
#include "os/thread.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_flag is_busy = ATOMIC_FLAG_INIT;
static atomic_uint count;
static void (*own_handler)(int);

void interrupt_note(void) {
  count++;
}

unsigned interrupt_count(void) {
  return count;
}

static void note_and_forward(int signal) {
  interrupt_note();
  own_handler(signal);
}

// A different handler may be one that calls ours, so only the first is ever wrapped.
void interrupt_watch(void) {
  if (atomic_flag_test_and_set(&is_busy))
    return;
  struct sigaction action;
  if (sigaction(SIGINT, NULL, &action) == 0 && !(action.sa_flags & SA_SIGINFO) &&
      action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN &&
      (!own_handler || action.sa_handler == own_handler)) {
    own_handler = action.sa_handler;
    action.sa_handler = note_and_forward;
    sigaction(SIGINT, &action, NULL);
  }
  atomic_flag_clear(&is_busy);
}

// The interpreter's handler takes itself off as it runs.
bool interrupt_may_be_pending(void) {
  struct sigaction action;
  return sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

bool start_deaf_thread(Thread *thread, void *(*work)(void *data), void *data) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(thread, NULL, work, data) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}
