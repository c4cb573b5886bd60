// Windows calls the handlers of Ctrl-C on a new thread, the latest first.
#include "os/interrupt.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <windows.h>

static atomic_uint count;
static atomic_bool is_unanswered;

static BOOL WINAPI note_and_pass_on(DWORD event) {
  if (event == CTRL_C_EVENT) {
    count++;
    is_unanswered = true;
  }
  return FALSE;
}

static void add_handler(void) {
  SetConsoleCtrlHandler(note_and_pass_on, TRUE);
}

void interrupt_watch(void) {
  static Once once = NOT_YET;
  run_once(&once, add_handler);
}

bool interrupt_may_be_pending(void) {
  return is_unanswered;
}

void interrupt_note(void) {
  is_unanswered = false;
}

unsigned interrupt_count(void) {
  return count;
}

bool start_deaf_thread(Thread *thread, void *(*work)(void *data), void *data) {
  return pthread_create(thread, NULL, work, data) == 0;
}
