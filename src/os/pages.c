#include "os/pages.h"

#include "base/numbers.h"
#include "os/machine.h"
#include "os/thread.h"

#include <string.h>

#define HUGE_PAGE (2 * MIB)
// Smaller shares are not worth a thread.
#define SMALLEST_TOUCHED (16 * MIB)
#define SMALLEST_COPIED MIB
enum { MOST_THREADS = 8, SMALL_PAGE = 4096 };

typedef struct {
  Thread thread;
  bool has_thread;
  uint8_t *to;
  const uint8_t *from;
  size_t start, end;
} Share;

// The caller takes the first share, and any for which no thread could start.
static void share_out(void *(*work)(void *share), Share whole, size_t smallest, size_t grain) {
  static _Atomic uint32_t cores;
  cores = cores ? cores : machine_cores();
  size_t count = larger(1, smaller(smaller(whole.end / smallest, MOST_THREADS), cores));
  size_t each = round_up(divide_up(whole.end, count), grain);
  Share shares[MOST_THREADS];
  for (size_t i = 0; i < count; i++) {
    shares[i] = (Share){.to = whole.to,
                        .from = whole.from,
                        .start = smaller(i * each, whole.end),
                        .end = smaller((i + 1) * each, whole.end)};
    shares[i].has_thread = i > 0 && start_deaf_thread(&shares[i].thread, work, &shares[i]);
  }
  for (Share *share = shares; share < shares + count; share++)
    if (share->has_thread)
      pthread_join(share->thread, NULL);
    else
      work(share);
}

static void *touch(void *data) {
  const Share *share = data;
  for (size_t at = share->start; at < share->end; at += SMALL_PAGE)
    ((volatile uint8_t *)share->to)[at] = 0;
  return NULL;
}

void pages_prepare(void *start, size_t size) {
  if (size < SMALLEST_TOUCHED)
    return;
  uint64_t skipped = round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start;
  Share whole = {.to = (uint8_t *)start + skipped, .end = (size - skipped) / HUGE_PAGE * HUGE_PAGE};
  ask_for_huge_pages(whole.to, whole.end);
  share_out(touch, whole, SMALLEST_TOUCHED, HUGE_PAGE);
}

static void *copy(void *data) {
  const Share *share = data;
  memcpy(share->to + share->start, share->from + share->start, share->end - share->start);
  return NULL;
}

void pages_copy(void *to, const void *from, size_t size) {
  if (size < 4 * SMALLEST_COPIED)
    memcpy(to, from, size);
  else
    share_out(copy, (Share){.to = to, .from = from, .end = size}, SMALLEST_COPIED, SMALL_PAGE);
}
