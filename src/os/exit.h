// A clean end for a process that exits with work in flight. os.exit skips finalizers, so an exit handler
// knows every open context.
#pragma once

#include "base/error.h"
#include "os/thread.h"

typedef struct ExitWatch ExitWatch;

struct ExitWatch {
  // Runs at exit. `is_own_thread` says whether that is on the thread that began the watch.
  void (*finish)(void *data, bool is_own_thread);
  bool (*must_finish_early)(void *data); // before the handlers that were registered later, too
  void *data;
  ExitWatch *next;
  Thread thread;
};

// The watch has its functions and `data` set.
bool exit_watch(ExitWatch *watch, Error *error);
void exit_unwatch(ExitWatch *watch);
