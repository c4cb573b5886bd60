#pragma once

#include <stdbool.h>

int process_id(void);

// pthread_atfork, where there is fork. Any handler may be NULL.
void process_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

// Has exit call `usual` while the driver's threads still run, ahead of the handlers registered so far. Under
// glibc, an exit from the main thread calls `early` ahead of later handlers too, if that thread called this;
// and a forked child's exit runs none of them. Gives false if memory runs out.
bool process_on_exit(void (*early)(void), void (*usual)(void));
