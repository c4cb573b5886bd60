#pragma once

#include <stdint.h>

uint32_t machine_cores(void);

uint64_t machine_memory_bytes(void);

// A hint, for whole huge pages that have not been touched yet.
void ask_for_huge_pages(void *start, uint64_t size);
