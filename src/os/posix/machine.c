#include "os/machine.h"

#include <sys/mman.h>
#include <unistd.h>

uint32_t machine_cores(void) {
  return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

uint64_t machine_memory_bytes(void) {
  return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void ask_for_huge_pages(void *start, uint64_t size) {
#ifdef MADV_HUGEPAGE
  madvise(start, size, MADV_HUGEPAGE);
#else
  (void)start, (void)size;
#endif
}
