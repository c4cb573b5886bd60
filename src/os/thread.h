#pragma once

#include <stdbool.h>

// Calls `work` on a thread of its own with 64 MiB of stack, and waits for it. This is for deep recursion, as
// the caller's stack may be small. Gives false if the host cannot make the thread.
bool run_on_large_stack(void *(*work)(void *data), void *data);
