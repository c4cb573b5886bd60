#include "os/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_flag is_watching = ATOMIC_FLAG_INIT;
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

void interrupt_watch(void) {
  struct sigaction action;
  if (atomic_flag_test_and_set(&is_watching) || sigaction(SIGINT, NULL, &action) != 0 ||
      action.sa_flags & SA_SIGINFO || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
    return;
  own_handler = action.sa_handler;
  action.sa_handler = note_and_forward;
  sigaction(SIGINT, &action, NULL);
}
