// Large blocks of host memory, which one core cannot fill as fast as the machine can.
#pragma once

#include <stddef.h>

// For fresh memory, where faulting in a small page at a time costs several times the copy that fills it. Asks
// for huge pages, and faults them in on several threads. The contents become undefined.
void pages_prepare(void *start, size_t size);

// memcpy, on several threads if it is large.
void pages_copy(void *to, const void *from, size_t size);
