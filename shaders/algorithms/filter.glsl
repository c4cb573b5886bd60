// The elements that a chain keeps, in order, in one pass. A tile is made of stretches, in each of which a lane has a
// run of 32 elements, and notes in a word which are kept. Those alone are then read again, mostly from the cache.
// Defined by the caller: LANES, SUBGROUPS, STRETCHES (of each subgroup), AT_ONCE (rows that are read again together,
// a power of two),
// IN_ROWS where neighbouring lanes should touch neighbouring elements, and TAKES_TICKETS where workgroups do not start
// in order.
#include "algorithms/chain.glsl"

const int RUN = 32;
#define LANE int(gl_SubgroupInvocationID)

uint all_cells;

// Past the end it may wrap, so it is unsigned.
uint start_of(int tile, int stretch) {
  return uint(tile * SUBGROUPS * STRETCHES + stretch) * (LANES * RUN);
}

uint test_run(TAKES_ARRAYS uint stretch_start) {
  uint first = min(stretch_start + LANE * RUN, all_cells), kept = 0u;
  int count = int(min(all_cells - first, RUN));
  [[dont_unroll]] for (int i = 0; i < count; i++) kept |= uint(IS_KEPT_AT(int(first) + i)) << i;
  return kept;
}

// The same for a whole stretch. With no branch or ballot among them, a lane's loads are all in flight together.
uint test_whole(TAKES_ARRAYS int first) {
  uint kept = 0u;
#ifdef IN_ROWS
  bool flags[RUN];
  [[unroll]] for (int row = 0; row < RUN; row++) flags[row] = IS_KEPT_AT(first + row * LANES + LANE);
  [[unroll]] for (int row = 0; row < RUN; row++) {
    uvec4 lanes = subgroupBallot(flags[row]);
#if LANES >= 32
    kept = LANE / (LANES / RUN) == row ? lanes[LANE % (LANES / RUN)] : kept;
#else
    kept |= LANE == row * LANES / RUN ? lanes.x << row * LANES % RUN : 0u;
#endif
  }
#else
  [[unroll]] for (int i = 0; i < RUN; i++) kept |= uint(IS_KEPT_AT(first + LANE * RUN + i)) << i;
#endif
  return kept;
}

uint count_tile(TAKES_ARRAYS int tile) {
  uint count = 0u;
  [[dont_unroll]] for (int stretch = 0; stretch < SUBGROUPS * STRETCHES; stretch++) {
    count += bitCount(test_run(PASS_ARRAYS start_of(tile, stretch)));
  }
  return subgroupAdd(count);
}

#define COUNT_TILE(tile) count_tile(PASS_ARRAYS tile)
#include "algorithms/look_back.glsl"

void write_rows(TAKES_ARRAYS inout X_TYPE kept[], int first, uint run, uint run_start) {
  [[dont_unroll]] for (int rows = 0; rows < RUN; rows += AT_ONCE) {
    X_TYPE held[AT_ONCE];
    [[unroll]] for (int i = 0; i < AT_ONCE; i++) held[i] = X_AT(first + (rows + i) * LANES + LANE);
    [[unroll]] for (int i = 0; i < AT_ONCE; i++) {
      uint element = uint((rows + i) * LANES + LANE), own = 1u << element % RUN;
      uint word = subgroupShuffle(run, element / RUN);
      uint at = subgroupShuffle(run_start, element / RUN) + bitCount(word & own - 1u);
      if ((word & own) != 0u && at < uint(kept.length())) kept[at] = held[i];
    }
  }
}

// Writes a stretch's elements from `start` on, as far as there is room, and gives where the next stretch starts.
uint write_kept(TAKES_ARRAYS inout X_TYPE kept[], uint start, uint first, uint run) {
  uint count = bitCount(run), at = start + subgroupExclusiveAdd(count), total = subgroupShuffle(at + count, LANES - 1) - start;
#ifdef IN_ROWS
  if (total > 2 * LANES && first + LANES * RUN <= all_cells) {
    write_rows(PASS_ARRAYS kept, int(first), run, at);
    run = 0u;
  }
#endif
  for (; run != 0u && at < uint(kept.length()); run &= run - 1u) kept[at++] = X_AT(int(first) + LANE * RUN + findLSB(run));
  return start + total;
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
  int stretch = int(gl_SubgroupID) * STRETCHES;
  uint runs[STRETCHES], own = 0u, start = 0u, before;
  [[dont_unroll]] for (int i = 0; i < STRETCHES; i++) {
    uint first = start_of(tile, stretch + i);
    if (first + LANES * RUN <= cells) runs[i] = test_whole(PASS_ARRAYS int(first));
    else runs[i] = test_run(PASS_ARRAYS first);
    own += bitCount(runs[i]);
  }
  own = subgroupAdd(own);
#if SUBGROUPS > 1
  start = total_before(own, gl_SubgroupID);
  own = published_before(SUBGROUPS);
#endif
  if (gl_SubgroupID == 0u) before = look_back(PASS_ARRAYS posts, tile, own);
  if (space.cell_index == 0 && tile == posts.length() - 2) total.store(before + own);
  start += from_first_subgroup(before);
  [[dont_unroll]] for (int i = 0; i < STRETCHES; i++) {
    start = write_kept(PASS_ARRAYS kept, start, start_of(tile, stretch + i), runs[i]);
  }
}
