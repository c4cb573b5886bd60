#include "os/machine.h"

#include <windows.h>

uint32_t machine_cores(void) {
  return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uint64_t machine_memory_bytes(void) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

// They take a privilege here, and cannot be had for memory that is already allocated.
void ask_for_huge_pages(void *start, uint64_t size) {
  (void)start, (void)size;
}
