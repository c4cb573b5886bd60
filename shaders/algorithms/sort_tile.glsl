// How a GPU's workgroup puts a block of keys in the order of one digit. Each subgroup has a stretch of the block, and
// each cell holds an element from every row of that stretch.
//
// Ranking by ballots takes most of a pass's time. One atomic for each key is far cheaper, and is stable if the
// lanes of a subgroup take their turns in order. Devices do that without promising it, so the result is checked, and
// ballots redo it if it is wrong.
//
// Defined by the includer: what sort_digits.glsl takes, LANES, SUBGROUPS, ROWS (odd, against bank conflicts) and
// MISPLACED (0; a spec gives 1, to stand for a device that takes other turns).
#include "algorithms/sort_digits.glsl"
#define SUM uint
#include "algorithms/tile_prefix.glsl"

const int THREADS = LANES * SUBGROUPS, BLOCK = THREADS * ROWS, DIGITS_EACH = (DIGITS + THREADS - 1) / THREADS;

// For each subgroup and digit: first how many it has, and then where in the block the first of them belongs.
shared atomic uint places[SUBGROUPS][DIGITS];
shared uint staged[BLOCK];
shared atomic bool is_unstable;

// A digit above 16 bits of something else: first a rank among the subgroup's keys with that digit; in the end, the
// position that the key for this place comes from.
uint tags[ROWS];

uint subgroup() {
  return min(gl_SubgroupID, uint(SUBGROUPS - 1));
}

uint lane() {
  return gl_SubgroupInvocationID % LANES;
}

uint position_of(int row) {
  return subgroup() * (LANES * ROWS) + lane() + uint(row * LANES);
}

uint digit_in(uint tag) {
  return tag >> 16 & 255u;
}

// What lies past the end has the last digit, and so stays at the end.
void tag_digits(WORD keys[ROWS], uint length, WORD flip, int byte) {
  [[unroll]] for (int row = 0; row < ROWS; row++) tags[row] = byte_at(flipped_order(keys[row], flip), byte) << 16;
  if (length < BLOCK) {
    [[unroll]] for (int row = 0; row < ROWS; row++) tags[row] = position_of(row) < length ? tags[row] : 255u << 16;
  }
}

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

// The lanes whose `digit` is this lane's `wanted`.
LANE_SET lanes_with(uint digit, uint wanted) {
  LANE_SET found = LANES_WHERE(true);
  [[unroll]] for (int bit = 0; bit < 8; bit++) {
    found &= LANES_WHERE((digit & 1u << bit) != 0u) ^ LANE_SET((wanted & 1u << bit) != 0u ? 0u : ~0u);
  }
  return found;
}

// Counts a row in `places`, as if its lanes went in order.
uint take_in_order(uint digit) {
  LANE_SET peers = lanes_with(digit, digit);
  uint before = COUNT(peers & LANE_SET(gl_SubgroupLtMask)), earlier_rows;
  if (before == 0u) earlier_rows = places[subgroup()][digit].fetch_add(COUNT(peers));
  return subgroupShuffle(earlier_rows, FIRST(peers)) + before;
}

// Ranks the keys, and gives the count and the first place of each digit `i * THREADS + cell`.
void count_digits(out uint counts[DIGITS_EACH], out uint firsts[DIGITS_EACH]) {
  [[unroll]] for (int row = 0; row < ROWS; row++) tags[row] += places[subgroup()][digit_in(tags[row])].inc();
  barrier();
  uint earlier = 0u;
  [[dont_unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    uint digit = uint(i * THREADS) + gl_LocalInvocationIndex % THREADS, each[SUBGROUPS], count = 0u;
    if (digit < DIGITS) {
      [[unroll]] for (int s = 0; s < SUBGROUPS; s++) count += each[s] = places[s][digit].load();
    }
    uint place = earlier + subgroupExclusiveAdd(count) + total_before(subgroupAdd(count), subgroup());
    earlier += published_before(SUBGROUPS);
    counts[i] = count;
    firsts[i] = place;
    if (digit < DIGITS) {
      [[unroll]] for (int s = 0; s < SUBGROUPS; s++) {
        places[s][digit].store(place);
        place += each[s];
      }
    }
    barrier();
  }
}

void stage_tag(uint tag, int row, uint place) {
  staged[min(place, uint(BLOCK - 1))] = tag & ~0xffffu | position_of(row);
}

// After count_digits.
void send_tags() {
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    stage_tag(tags[row], row, places[subgroup()][digit_in(tags[row])].load() + (tags[row] & 0xffffu) ^ MISPLACED);
  }
}

// After send_tags. The order is stable just if the tags ascend.
void receive_tags() {
  barrier();
  uint first = gl_LocalInvocationIndex % THREADS * ROWS, previous = staged[max(first, 1u) - 1u];
  bool descends = false;
  [[unroll]] for (int i = 0; i < ROWS; i++) {
    uint tag = staged[first + i];
    descends = descends || tag < previous;
    previous = tag;
  }
  if (descends) is_unstable.store(true);
  barrier();
  if (is_unstable.load()) {
    [[dont_unroll]] for (int row = 0; row < ROWS; row++) {
      // An index that is not constant would move `tags` out of the registers.
      uint tag;
      [[unroll]] for (int i = 0; i < ROWS; i++) tag = i == row ? tags[i] : tag;
      stage_tag(tag, row, take_in_order(digit_in(tag)));
    }
  }
  barrier();
  [[unroll]] for (int row = 0; row < ROWS; row++) tags[row] = staged[position_of(row)];
}

// After receive_tags: gives each place the element that belongs there.
void permute(inout uint held[ROWS]) {
  barrier();
  [[unroll]] for (int row = 0; row < ROWS; row++) staged[position_of(row)] = held[row];
  barrier();
  [[unroll]] for (int row = 0; row < ROWS; row++) held[row] = staged[min(tags[row] & 0xffffu, uint(BLOCK - 1))];
}

void permute(inout uint64_t held[ROWS]) {
  uint low[ROWS], high[ROWS];
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    low[row] = uint(held[row]);
    high[row] = uint(held[row] >> 32);
  }
  permute(low);
  permute(high);
  [[unroll]] for (int row = 0; row < ROWS; row++) held[row] = uint64_t(high[row]) << 32 | low[row];
}

// Runs a statement for each `row` whose `index` lies in `array`.
#define EACH_ROW(array, index, statement)                                                                            \
  [[unroll]] for (int row = 0; row < ROWS; row++) {                                                                  \
    uint at = index;                                                                                                 \
    if (at < array.length()) statement;                                                                              \
  }

// Moves a column of values from `source` to `target`, which are indices in terms of `row`.
#define MOVE_COLUMN(PIECE, HELD, PIECES, PART, from, source, to, target)                                                   \
  [[dont_unroll]] for (int piece = 0; piece < PIECES; piece++) {                                                     \
    HELD column[ROWS];                                                                                               \
    EACH_ROW(from, source, column[row] = from[at] PART)                                                     \
    permute(column);                                                                                                 \
    EACH_ROW(to, target, to[at] PART = PIECE(column[row]))                                                  \
  }
