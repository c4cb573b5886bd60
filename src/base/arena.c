#include "base/arena.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

struct ArenaBlock {
  ArenaBlock *older;
  max_align_t start[];
};

// AddressSanitizer sees the end of a piece only if the piece has a block to itself.
#ifdef ENKI_SANITIZED
enum { SHARED_BLOCK_BYTES = 0, GRAIN = 1 };
#else
enum { SHARED_BLOCK_BYTES = 32 * 1024, GRAIN = _Alignof(max_align_t) };
#endif

static void *add_block(Arena *arena, ArenaBlock *block) {
  if (!block)
    return NULL;
  block->older = arena->blocks;
  arena->blocks = block;
  return block->start;
}

void *arena_allocate(Arena *arena, size_t size) {
  size = round_up(larger(size, 1), GRAIN);
  if (size > SHARED_BLOCK_BYTES / 4)
    return add_block(arena, calloc(1, sizeof(ArenaBlock) + size));
  if (size > arena->left) {
    // Each piece is zeroed as it is given, since a vec's expression uses little of a block.
    char *start = add_block(arena, malloc(sizeof(ArenaBlock) + SHARED_BLOCK_BYTES));
    if (!start)
      return NULL;
    arena->next = start;
    arena->left = SHARED_BLOCK_BYTES;
  }
  arena->next += size;
  arena->left -= size;
  return memset(arena->next - size, 0, size);
}

void arena_free(Arena *arena) {
  for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
    older = block->older;
    free(block);
  }
  *arena = (Arena){0};
}
