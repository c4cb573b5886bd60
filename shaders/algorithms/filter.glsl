// The elements that a chain keeps, in order, in one pass. A tile is made of stretches, in each of which a lane has 32
// elements, and notes in a word which are kept. Those alone are then read again, mostly from the cache.
//
// On a GPU the lanes read side by side. On a CPU a tile is one subgroup, so that there is no barrier, and each lane has
// a run of its own, so that it seldom consults the others.
// Defined by the caller: LANES, SUBGROUPS, STRETCHES (of each subgroup), AT_ONCE (rows that are read again together),
// and perhaps IS_CPU, and TAKES_TICKETS where workgroups do not start in order.
#include "algorithms/chain.glsl"

const int ROWS = 32;
#ifdef IS_CPU
const int LANE_STEP = ROWS, ROW_STEP = 1;
#else
const int LANE_STEP = 1, ROW_STEP = LANES;
#endif

// Past the end it may wrap, so it is unsigned.
uint place_of(int tile, int stretch, int row) {
  return uint(tile * SUBGROUPS * STRETCHES + stretch) * (LANES * ROWS) + gl_SubgroupInvocationID * LANE_STEP + row * ROW_STEP;
}

uint all_cells;

// With no branch around them, a lane's loads are all in flight together.
uint kept_rows(TAKES_ARRAYS int tile, int stretch) {
  uint kept = 0u;
  if (place_of(tile, stretch, ROWS - 1) < all_cells) {
    int first = int(place_of(tile, stretch, 0));
    [[unroll]] for (int row = 0; row < ROWS; row++) kept |= uint(IS_KEPT_AT(first + row * ROW_STEP)) << row;
  } else {
    [[dont_unroll]] for (int row = 0; row < ROWS; row++) {
      uint place = place_of(tile, stretch, row);
      if (place >= all_cells) break;
      kept |= uint(IS_KEPT_AT(int(place))) << row;
    }
  }
  return kept;
}

uint count_tile(TAKES_ARRAYS int tile) {
  uint count = 0u;
  [[dont_unroll]] for (int stretch = 0; stretch < SUBGROUPS * STRETCHES; stretch++) {
    count += bitCount(kept_rows(PASS_ARRAYS tile, stretch));
  }
  return subgroupAdd(count);
}

#define COUNT_TILE(tile) count_tile(PASS_ARRAYS tile)
#include "algorithms/look_back.glsl"

// Writes a stretch's elements from `start` on, as far as there is room, and gives where the next stretch starts.
uint write_kept(TAKES_ARRAYS inout X_TYPE kept[], uint start, int tile, int stretch, uint rows) {
#ifdef IS_CPU
  uint count = bitCount(rows);
  for (uint at = start + subgroupExclusiveAdd(count); rows != 0u && at < kept.length(); rows &= rows - 1u) {
    kept[at++] = X_AT(int(place_of(tile, stretch, findLSB(rows))));
  }
  return start + subgroupAdd(count);
#else
  for (uint left = subgroupOr(rows); left != 0u;) {
    X_TYPE held[AT_ONCE];
    uint places[AT_ONCE];
    [[unroll]] for (int i = 0; i < AT_ONCE; i++) {
      bool is_kept = (rows & left & ~(left - 1u)) != 0u;
      uvec4 lanes = subgroupBallot(is_kept);
      places[i] = is_kept ? start + subgroupBallotExclusiveBitCount(lanes) : ~0u;
      start += subgroupBallotBitCount(lanes);
      if (is_kept) held[i] = X_AT(int(place_of(tile, stretch, findLSB(left))));
      left &= left - 1u;
    }
    [[unroll]] for (int i = 0; i < AT_ONCE; i++) if (places[i] < kept.length()) kept[places[i]] = held[i];
  }
  return start;
#endif
}

#if SUBGROUPS > 1
#define SUM uint
#include "algorithms/tile_prefix.glsl"

shared uint announced;

uint from_first_subgroup(uint value) {
  if (space.cell_index == 0) announced = value;
  barrier();
  return announced;
}
#else
#define from_first_subgroup subgroupBroadcastFirst
#endif

// `kept` may be too short, and the total then tells how long to make it. The last post counts the tickets.
kernel tile(LANES * SUBGROUPS) void filter(ARRAYS uniform uint cells, atomic uint posts[], out X_TYPE kept[],
                                           atomic uint total) {
  all_cells = cells;
#if defined(TAKES_TICKETS)
  int tile = int(from_first_subgroup(space.cell_index == 0 ? posts[posts.length() - 1].inc() : 0u));
#elif defined(TILE_ORDER)
  int tile = TILE_ORDER;
#else
  int tile = space.tile_index;
#endif
  int first = int(gl_SubgroupID) * STRETCHES;
  uint rows[STRETCHES], own = 0u, start = 0u, before;
  [[dont_unroll]] for (int i = 0; i < STRETCHES; i++) {
    rows[i] = kept_rows(PASS_ARRAYS tile, first + i);
    own += bitCount(rows[i]);
  }
  own = subgroupAdd(own);
#if SUBGROUPS > 1
  start = total_before(own, gl_SubgroupID);
  own = published_before(SUBGROUPS);
#endif
  if (gl_SubgroupID == 0u) before = look_back(PASS_ARRAYS posts, tile, own);
  if (space.cell_index == 0 && tile == posts.length() - 2) total.store(before + own);
  start += from_first_subgroup(before);
  [[dont_unroll]] for (int i = 0; i < STRETCHES; i++) start = write_kept(PASS_ARRAYS kept, start, tile, first + i, rows[i]);
}
