#include "os/process.h"

#include <process.h>
#include <stdlib.h>
#include <windows.h>

static void (*_Atomic at_exit)(void);

int process_id(void) {
  return _getpid();
}

void process_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  (void)before, (void)in_parent, (void)in_child;
}

static void *find_function(const char *library, const char *name) {
  return (void *)GetProcAddress(GetModuleHandleA(library), name);
}

// A program with another C runtime never calls this one's exit. Its handlers then run as it unloads, when a
// wait could last for ever.
static void call_unless_too_late(void) {
  BOOLEAN (*WINAPI are_threads_gone)(void) = find_function("ntdll", "RtlDllShutdownInProgress");
  if (!are_threads_gone())
    at_exit();
}

// A DLL's own atexit runs after Windows has killed the other threads, so this takes the C runtime's.
bool process_on_exit(void (*early)(void), void (*usual)(void)) {
  (void)early;
#ifdef _UCRT
  int (*add_handler)(void (*)(void)) = find_function("ucrtbase", "_crt_atexit");
#else
  int (*add_handler)(void (*)(void)) = find_function("msvcrt", "atexit");
#endif
  at_exit = usual;
  return add_handler(call_unless_too_late) == 0;
}
