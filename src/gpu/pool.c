#include "gpu/pool.h"

#include "base/numbers.h"

#include <stdlib.h>

enum { SMALLEST_SLOT = 64, MOST_SLOTS = 1024 };
// Slabs grow with the pool, so that a block of each size class does not hold many times its size.
#define SMALLEST_SLAB (2 * MIB)
#define LARGEST_SLAB (16 * MIB)

struct Slab {
  Slab *previous, *next; // in `with_room`, unless the slab is full
  Slab *older, *newer;   // while it is idle
  GpuSpan span;
  MemoryKind kind;
  uint64_t slot_size;
  uint32_t slots, free_count;
  uint16_t free_slots[];
};

// Eight classes to each doubling waste an eighth at most; a block with a slab to itself wastes under 2 MiB.
static uint64_t size_class(uint64_t size) {
  uint64_t step = smaller((uint64_t)1 << log2_down(size / 8), GPU_BUFFER_GRAIN);
  return round_up(larger(size, 1), larger(step, SMALLEST_SLOT));
}

static uint64_t slab_bytes(const Slab *slab) {
  return slab->slot_size * slab->slots;
}

static void link_slab(GpuPool *pool, Slab *slab) {
  Slab **head = &pool->with_room[log2_down(slab->slot_size)];
  slab->previous = NULL;
  slab->next = *head;
  if (*head)
    (*head)->previous = slab;
  *head = slab;
}

static void unlink_slab(GpuPool *pool, Slab *slab) {
  *(slab->previous ? &slab->previous->next : &pool->with_room[log2_down(slab->slot_size)]) = slab->next;
  if (slab->next)
    slab->next->previous = slab->previous;
}

static void start_idling(GpuPool *pool, Slab *slab) {
  slab->older = pool->newest_idle;
  slab->newer = NULL;
  *(slab->older ? &slab->older->newer : &pool->oldest_idle) = slab;
  pool->newest_idle = slab;
  pool->idle += slab_bytes(slab);
}

static void stop_idling(GpuPool *pool, Slab *slab) {
  *(slab->older ? &slab->older->newer : &pool->oldest_idle) = slab->newer;
  *(slab->newer ? &slab->newer->older : &pool->newest_idle) = slab->older;
  pool->idle -= slab_bytes(slab);
}

static void destroy_idle_slab(GpuPool *pool, Slab *slab) {
  unlink_slab(pool, slab);
  stop_idling(pool, slab);
  pool->reserved -= slab_bytes(slab);
  gpu_buffer_destroy(pool->gpu, slab->span.buffer);
  free(slab);
}

// The longest idle go first. Otherwise stale slabs could fill the allowance, and a loop would remake its own
// each turn.
static void trim_to(GpuPool *pool, uint64_t idle) {
  for (Slab *slab = pool->oldest_idle, *newer; slab && pool->idle > idle; slab = newer) {
    newer = slab->newer;
    destroy_idle_slab(pool, slab);
  }
}

void gpu_pool_trim(GpuPool *pool) {
  trim_to(pool, 0);
}

static Slab *create_slab(GpuPool *pool, MemoryKind kind, uint64_t slot_size, Error *error) {
  uint64_t wanted = smaller(larger(SMALLEST_SLAB, pool->taken / 32), smaller(LARGEST_SLAB, pool->limit / 16));
  uint32_t slots = (uint32_t)larger(1, smaller(wanted / slot_size, MOST_SLOTS));
  // The idle slabs were of no use for this block. A program whose sizes keep changing would pile them up.
  bool is_over = pool->reserved + slots * slot_size > pool->limit;
  trim_to(pool, is_over ? 0 : larger(LARGEST_SLAB, pool->taken + slot_size));
  Slab *slab = malloc(sizeof *slab + slots * sizeof slab->free_slots[0]);
  if (!slab) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  *slab = (Slab){.kind = kind, .slot_size = slot_size, .slots = slots, .free_count = slots};
  if (!gpu_buffer_create(pool->gpu, kind, slab_bytes(slab), &slab->span, error)) {
    free(slab);
    return NULL;
  }
  for (uint32_t i = 0; i < slots; i++)
    slab->free_slots[i] = (uint16_t)(slots - 1 - i);
  pool->reserved += slab_bytes(slab);
  start_idling(pool, slab);
  link_slab(pool, slab);
  return slab;
}

static Slab *find_slab(const GpuPool *pool, MemoryKind kind, uint64_t slot_size) {
  Slab *slab = pool->with_room[log2_down(slot_size)];
  while (slab && (slab->slot_size != slot_size || slab->kind != kind))
    slab = slab->next;
  return slab;
}

bool gpu_pool_has_room(const GpuPool *pool, MemoryKind kind, uint64_t size) {
  return find_slab(pool, kind, size_class(size)) != NULL;
}

bool gpu_pool_take(GpuPool *pool, MemoryKind kind, uint64_t size, GpuBlock *block, Error *error) {
  uint64_t slot_size = size_class(size);
  Slab *slab = find_slab(pool, kind, slot_size);
  if (!slab)
    slab = create_slab(pool, kind, slot_size, error);
  if (!slab)
    return false;
  if (slab->free_count == slab->slots)
    stop_idling(pool, slab);
  *block = (GpuBlock){span_at(slab->span, slab->free_slots[--slab->free_count] * slot_size), slab};
  pool->taken += slot_size;
  if (slab->free_count == 0)
    unlink_slab(pool, slab);
  return true;
}

void gpu_pool_give(GpuPool *pool, const GpuBlock *block) {
  Slab *slab = block->slab;
  pool->taken -= slab->slot_size;
  if (slab->free_count == 0)
    link_slab(pool, slab);
  slab->free_slots[slab->free_count++] = (uint16_t)(block->span.offset / slab->slot_size);
  if (slab->free_count < slab->slots)
    return;
  start_idling(pool, slab);
  trim_to(pool, pool->most_idle);
}
