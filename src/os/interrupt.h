// Counts the times that the user has pressed Ctrl-C, without changing what that does.
#pragma once

#include <stdbool.h>

// Counts from now on. Under POSIX, it counts the calls of the program's handler for as long as that stays in
// place. The interpreter puts its own back for each chunk, so call this again before long work.
void interrupt_watch(void);

// False if no Ctrl-C can be waiting for the interpreter's answer. That tells its hook from a debugger's.
bool interrupt_may_be_pending(void);

// For one that has been answered, which may not have been counted.
void interrupt_note(void);

unsigned interrupt_count(void);
