// A clean end for a process that exits with work in flight. os.exit skips finalizers, so an exit handler
// knows every open context.
#pragma once

#include "runtime/context.h"

bool exit_watch(Context *context, Error *error);
void exit_unwatch(Context *context);

// Waits for submitted work, then prints the output and the fault that nothing waited for.
void exit_report(Context *context);
