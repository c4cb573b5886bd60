#pragma once

#include <pthread.h>
#include <stdbool.h>

// Starts a thread that leaves every signal to the program's own. Gives false if the host cannot make it.
bool start_deaf_thread(pthread_t *thread, void *(*work)(void *data), void *data);

// Calls `work` on a thread of its own with 64 MiB of stack, and waits for it. This is for deep recursion, as
// the caller's stack may be small. Gives false if the host cannot make the thread.
bool run_on_large_stack(void *(*work)(void *data), void *data);
