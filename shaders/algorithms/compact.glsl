// Gives each index that passes a test its place among those that do. A tile owns `blocks` blocks. It counts them in
// one dispatch and places them in the next, which needs no counts if there is only one tile.
// Defined by the caller: THREADS, SUBGROUPS and ROWS. Defined by the includer:
//   TESTED, PLACED          the parameters that these two read or write
//   PASSES(at)              is also asked past the end
//   PLACE(place, at, since) `since` is one past the index placed before, or UNKNOWN for the first of a later tile
#define SUM uint
#include "algorithms/tile_prefix.glsl"

const uint STAGED = THREADS * ROWS, UNKNOWN = ~0u;

uint start_of_block(int blocks, int block) {
  return uint(space.tile_index * blocks + block) * STAGED;
}

kernel tile(THREADS) void count_passing(uniform int blocks, out uint counts[], atomic uint total, TESTED) {
  uint own = 0u;
  for (int block = 0; block < blocks; block++) {
    uint first = start_of_block(blocks, block) + space.cell_index;
    [[unroll]] for (int row = 0; row < ROWS; row++) own += uint(PASSES(first + row * THREADS));
  }
  uint counted = total_before(subgroupAdd(own), SUBGROUPS);
  if (space.cell_index == 0) {
    counts[space.tile_index] = counted;
    total.fetch_add(counted);
  }
}

shared uint staged[STAGED];

// Places stop short of `room`.
kernel tile(THREADS) void place_passing(uniform int blocks, in uint counts[], atomic uint total, uniform uint room,
                                        TESTED, PLACED) {
  uint cell = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID, next = 0u;
  uint since = space.tile_index == 0 ? 0u : UNKNOWN;
  if (counts.length() > 0) {
    if (counts[space.tile_index] == 0u) return;
    for (int tile = space.cell_index; tile < space.tile_index; tile += THREADS) next += counts[tile];
    next = total_before(subgroupAdd(next), SUBGROUPS);
    barrier();
  }
  for (int block = 0; block < blocks; block++) {
    uint first = start_of_block(blocks, block) + cell * ROWS, rows = 0u;
    [[unroll]] for (int row = 0; row < ROWS; row++) rows |= uint(next < room && PASSES(first + row)) << row;
    uint own = bitCount(rows), slot = subgroupExclusiveAdd(own) + total_before(subgroupAdd(own), gl_SubgroupID);
    uint count = published_before(SUBGROUPS);
    for (; rows != 0u; rows &= rows - 1u) staged[slot++ % STAGED] = first + findLSB(rows);
    barrier();
    // Neighbouring cells now write neighbouring places, however few indices passed.
    for (uint i = cell; i < count && next + i < room; i += THREADS) {
      uint place = next + i, at = staged[i % STAGED], from = i > 0u ? staged[(i - 1u) % STAGED] + 1u : since;
      PLACE(place, at, from);
    }
    since = count > 0u ? staged[(count - 1u) % STAGED] + 1u : since;
    next += count;
  }
  if (counts.length() == 0 && cell == 0u) total.store(next);
}
