// Large, fresh host memory. Faulting it in a small page at a time costs several times the copy that fills it.
#pragma once

#include <stddef.h>

// Asks for huge pages, and faults them in on several threads. The contents become undefined.
void pages_prepare(void *start, size_t size);
