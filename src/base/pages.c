#include "base/pages.h"

#include "base/numbers.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE (2 * MIB)
// A smaller share is not worth a thread.
#define SMALLEST_SHARE (16 * MIB)
enum { MOST_THREADS = 8, SMALL_PAGE = 4096 };

typedef struct {
  pthread_t thread;
  volatile uint8_t *start, *end;
} Share;

static void *touch(void *data) {
  const Share *share = data;
  for (volatile uint8_t *page = share->start; page < share->end; page += SMALL_PAGE)
    *page = 0;
  return NULL;
}

void pages_prepare(void *start, size_t size) {
  uint64_t threads =
      smaller(smaller(size / SMALLEST_SHARE, MOST_THREADS), (uint64_t)sysconf(_SC_NPROCESSORS_ONLN));
  if (threads == 0)
    return;
  uint64_t skipped = round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start;
  uint8_t *first = (uint8_t *)start + skipped;
  uint64_t pages = (size - skipped) / HUGE_PAGE;
#ifdef MADV_HUGEPAGE
  madvise(first, pages * HUGE_PAGE, MADV_HUGEPAGE);
#endif
  Share shares[MOST_THREADS];
  uint64_t started = 0;
  for (; started < threads; started++) {
    Share *share = &shares[started];
    share->start = first + pages * started / threads * HUGE_PAGE;
    share->end = first + pages * (started + 1) / threads * HUGE_PAGE;
    if (pthread_create(&share->thread, NULL, touch, share) != 0)
      break;
  }
  while (started > 0)
    pthread_join(shares[--started].thread, NULL);
}
