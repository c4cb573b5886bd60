// POSIX threads, which MinGW has too.
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef pthread_t Thread;

// Starts a thread that leaves every signal to the program's own. Gives false if the host cannot make it.
bool start_deaf_thread(Thread *thread, void *(*work)(void *data), void *data);

// The same, for a thread that nothing waits for.
void start_detached_thread(void *(*work)(void *data), void *data);

// Calls `work` on a thread of its own with 64 MiB of stack, and waits for it. This is for deep recursion, as
// the caller's stack may be small. Gives false if the host cannot make the thread.
bool run_on_large_stack(void *(*work)(void *data), void *data);

typedef pthread_once_t Once;
#define NOT_YET PTHREAD_ONCE_INIT

// Every caller returns after the one call has.
void run_once(Once *once, void (*work)(void));
