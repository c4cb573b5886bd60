// One pass of a stable radix sort, on 8 bits. Each workgroup owns a run of blocks. It counts their digits; the
// caller scans the counts; and then it moves the keys, so that no workgroup waits for another.
// Defined by the caller: what keys.glsl takes, VALUE (if values move too), LANES, SUBGROUPS and ROWS.
#include "algorithms/keys.glsl"
#define SUM uint
#include "algorithms/tile_prefix.glsl"

// The bits that sort last.
#ifdef SIGN
const WORD LAST_KEY = SIGN - 1u;
#else
const WORD LAST_KEY = ~WORD(0);
#endif

const int THREADS = LANES * SUBGROUPS, BLOCK = THREADS * ROWS, DIGITS = 256;
const int DIGITS_EACH = DIGITS / THREADS;

uint digit_of(WORD key, int shift) {
  return uint(order_of(key) >> shift) & 255u;
}

shared atomic uint tally[DIGITS];

kernel tile(THREADS) void count_digits(in KEY keys[], uniform int shift, uniform int blocks, out uint counts[]) {
  for (int block = 0; block < blocks; block++) {
    uint first = uint(space.tile_index * blocks + block) * BLOCK + space.cell_index, end = keys.length();
    WORD held[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      if (first + row * THREADS < end) held[row] = keys[first + row * THREADS];
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      if (first + row * THREADS < end) tally[digit_of(held[row], shift)].inc();
    }
  }
  barrier();
  [[unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    int digit = i * THREADS + space.cell_index;
    counts[digit * (space.size.x / THREADS) + space.tile_index] = tally[digit].load();
  }
}

// For each subgroup and digit: first how many it has, and then where in the block the first of them belongs.
shared atomic uint places[SUBGROUPS][DIGITS];
// From a place in the sorted block to one in the output.
shared uint jumps[DIGITS];
shared WORD sorted[BLOCK];

#if LANES <= 32
#define LANE_SET uint
#define LANES_WHERE(test) subgroupBallot(test).x
#define COUNT(lanes) uint(bitCount(lanes))
#define FIRST(lanes) uint(findLSB(lanes))
#else
#define LANE_SET uvec4
#define LANES_WHERE(test) subgroupBallot(test)
#define COUNT(lanes) subgroupBallotBitCount(lanes)
#define FIRST(lanes) subgroupBallotFindLSB(lanes)
#endif

// How many keys with this digit the subgroup has met before this one.
uint rank_in_subgroup(uint digit) {
  LANE_SET peers = LANES_WHERE(true);
  [[unroll]] for (int bit = 0; bit < 8; bit++) {
    bool is_set = (digit & 1u << bit) != 0u;
    peers &= LANES_WHERE(is_set) ^ LANE_SET(is_set ? 0u : ~0u);
  }
  uint before = COUNT(peers & LANE_SET(gl_SubgroupLtMask)), earlier_rows;
  if (before == 0u) earlier_rows = places[gl_SubgroupID % SUBGROUPS][digit].fetch_add(COUNT(peers));
  return subgroupShuffle(earlier_rows, FIRST(peers)) + before;
}

// Turns the counts into places. `next` is where this cell's digits continue in the output.
void place_digits(inout uint next[DIGITS_EACH]) {
  uint counts[DIGITS_EACH][SUBGROUPS], own = 0u;
  [[unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    [[unroll]] for (int subgroup = 0; subgroup < SUBGROUPS; subgroup++) {
      counts[i][subgroup] = places[subgroup][space.cell_index % THREADS * DIGITS_EACH + i].load();
      own += counts[i][subgroup];
    }
  }
  uint place = subgroupExclusiveAdd(own) + total_before(subgroupAdd(own), gl_SubgroupID);
  [[unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    int digit = space.cell_index % THREADS * DIGITS_EACH + i;
    jumps[digit] = next[i] - place;
    [[unroll]] for (int subgroup = 0; subgroup < SUBGROUPS; subgroup++) {
      places[subgroup][digit].store(place);
      place += counts[i][subgroup];
      next[i] += counts[i][subgroup];
    }
  }
}

kernel tile(THREADS) void move_keys(in KEY keys[], uniform int shift, uniform int blocks, in uint starts[],
                                    out KEY moved_keys[]
#ifdef VALUE
                                    , in VALUE values[], out VALUE moved_values[]
#endif
) {
  uint next[DIGITS_EACH], end = keys.length(), cell = gl_LocalInvocationIndex % THREADS;
  [[unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    next[i] = starts[(cell * DIGITS_EACH + i) * (space.size.x / THREADS) + space.tile_index];
  }
  for (int block = 0; block < blocks; block++) {
    uint start = uint(space.tile_index * blocks + block) * BLOCK;
    uint first = start + gl_SubgroupID * LANES * ROWS + gl_SubgroupInvocationID, ranks[ROWS];
    WORD held[ROWS];
    // What lies past the end counts as the last digit, and so sorts to the end of the block.
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      held[row] = first + row * LANES < end ? keys[first + row * LANES] : LAST_KEY;
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) ranks[row] = rank_in_subgroup(digit_of(held[row], shift));
    barrier();
    place_digits(next);
    barrier();
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      uint digit = digit_of(held[row], shift), place = places[gl_SubgroupID % SUBGROUPS][digit].load() + ranks[row];
      sorted[place % BLOCK] = held[row];
#ifdef VALUE
      if (first + row * LANES < end) moved_values[jumps[digit] + place] = values[first + row * LANES];
#endif
    }
    barrier();
    // Going through shared memory puts the keys of one digit side by side, so the stores are too.
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      uint place = row * THREADS + cell;
      WORD key = sorted[place];
      if (start + place < end) moved_keys[jumps[digit_of(key, shift)] + place] = KEY(key);
    }
    [[unroll]] for (int i = 0; i < SUBGROUPS * DIGITS_EACH; i++) {
      places[i / DIGITS_EACH][i % DIGITS_EACH * THREADS + cell].store(0u);
    }
    barrier();
  }
}
