// Memory that is given out in pieces and freed all at once.
#pragma once

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

// All zeros is an empty arena.
typedef struct {
  ArenaBlock *blocks;
  char *next;
  size_t left;
} Arena;

// Zeroed, and aligned for any type. NULL if the host has no memory.
void *arena_allocate(Arena *arena, size_t size);

// Leaves the arena empty.
void arena_free(Arena *arena);
