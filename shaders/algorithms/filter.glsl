// The elements that a chain keeps, in order, in one pass. A tile has STRETCHES stretches, in each of which a lane has
// ROWS elements. On a GPU each subgroup takes a stretch, and its lanes read side by side. On a CPU one subgroup takes
// them all, so that there is no barrier, and each lane has a run of its own, so that it seldom consults the others.
// Defined by the caller: LANES, STRETCHES, ROWS (32 at most), and perhaps IS_CPU, HOLDS (elements in registers, where
// they would be read again) and TAKES_TICKETS (where workgroups do not start in order).
#include "algorithms/chain.glsl"

const int STRETCH = LANES * ROWS;

// Past the end it may wrap, so it is unsigned.
uint place_of(int tile, int stretch, int row) {
#ifdef IS_CPU
  return uint(tile * STRETCHES + stretch) * STRETCH + gl_SubgroupInvocationID * ROWS + row;
#else
  return uint(tile * STRETCHES + stretch) * STRETCH + gl_SubgroupInvocationID + row * LANES;
#endif
}

// A bit for each row. With no branch around them, a lane's loads are all in flight together.
uint kept_rows(TAKES_ARRAYS uint cells, int tile, int stretch) {
  uint kept = 0u;
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    uint place = place_of(tile, stretch, row);
    kept |= uint(IS_KEPT_AT(int(min(place, cells - 1u))) && place < cells) << row;
  }
  return kept;
}

uint count_tile(TAKES_ARRAYS uint cells, int tile) {
  uint count = 0u;
  [[dont_unroll]] for (int stretch = 0; stretch < STRETCHES; stretch++) {
    count += bitCount(kept_rows(PASS_ARRAYS cells, tile, stretch));
  }
  return subgroupAdd(count);
}

uint all_cells;
#define COUNT_TILE(tile) count_tile(PASS_ARRAYS all_cells, tile)
#include "algorithms/look_back.glsl"

// The last post counts the tickets.
#ifdef TAKES_TICKETS
#define NEXT_TILE(posts) int(posts[posts.length() - 1].inc())
#elif !defined(NEXT_TILE)
#define NEXT_TILE(posts) space.tile_index
#endif

// `kept` may be too short, and the total then tells how long to make it.
#define FILTER(threads) \
  kernel tile(threads) void filter(ARRAYS uniform uint cells, atomic uint posts[], out X_TYPE kept[], atomic uint total)

uint start_of(TAKES_ARRAYS atomic uint posts[], atomic uint total, int tile, uint own) {
  uint before = look_back(PASS_ARRAYS posts, tile, own);
  if (tile == posts.length() - 2 && subgroupElect()) total.store(before + own);
  return before;
}

#ifdef IS_CPU
FILTER(LANES) {
  all_cells = cells;
  int tile;
  if (subgroupElect()) tile = NEXT_TILE(posts);
  tile = subgroupBroadcastFirst(tile);
  uint rows[STRETCHES], own = 0u;
  [[dont_unroll]] for (int stretch = 0; stretch < STRETCHES; stretch++) {
    rows[stretch] = kept_rows(PASS_ARRAYS cells, tile, stretch);
    own += bitCount(rows[stretch]);
  }
  uint start = start_of(PASS_ARRAYS posts, total, tile, subgroupAdd(own));
  [[dont_unroll]] for (int stretch = 0; stretch < STRETCHES; stretch++) {
    uint left = rows[stretch], count = bitCount(left), at = start + subgroupExclusiveAdd(count);
    start += subgroupAdd(count);
    for (; left != 0u && at < kept.length(); left &= left - 1u) {
      kept[at++] = X_AT(int(place_of(tile, stretch, findLSB(left))));
    }
  }
}
#else
#define SUM uint
#define SUBGROUPS STRETCHES
#include "algorithms/tile_prefix.glsl"

shared int ticket;
shared uint tile_start;

FILTER(LANES * STRETCHES) {
  all_cells = cells;
#ifdef TAKES_TICKETS
  if (space.cell_index == 0) ticket = NEXT_TILE(posts);
  barrier();
  int tile = ticket;
#else
  int tile = NEXT_TILE(posts);
#endif
  int stretch = int(gl_SubgroupID);
#define X_IN(row) X_AT(int(min(place_of(tile, stretch, row), cells - 1u)))
#ifdef HOLDS
  X_TYPE held[ROWS];
  [[unroll]] for (int row = 0; row < ROWS; row++) held[row] = X_IN(row);
#endif
  uint rows = kept_rows(PASS_ARRAYS cells, tile, stretch), at = total_before(subgroupAdd(uint(bitCount(rows))), stretch);
  if (stretch == 0) {
    uint start = start_of(PASS_ARRAYS posts, total, tile, published_before(STRETCHES));
    if (subgroupElect()) tile_start = start;
  }
  barrier();
  at += tile_start;
#ifdef HOLDS
  [[unroll]]
#else
  [[dont_unroll]]
#endif
  for (int row = 0; row < ROWS; row++) {
    bool is_kept = (rows >> row & 1u) != 0u;
    uvec4 lanes = subgroupBallot(is_kept);
    uint own = at + subgroupBallotExclusiveBitCount(lanes);
#ifdef HOLDS
    if (is_kept && own < kept.length()) kept[own] = held[row];
#else
    if (is_kept && own < kept.length()) kept[own] = X_IN(row);
#endif
    at += subgroupBallotBitCount(lanes);
  }
}
#endif
