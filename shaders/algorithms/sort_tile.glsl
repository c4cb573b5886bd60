// How a GPU's workgroup puts a block of keys in the order of one digit. Each subgroup has a stretch of the block, and
// each cell holds an element from every row of that stretch.
//
// Ranking by ballots would take much of a pass's time. One atomic for each key is far cheaper, and is stable if the
// lanes of a subgroup take their turns in order. No device promises that, so the result is checked, and ballots redo
// it if it is wrong.
//
// Defined by the includer: what sort_digits.glsl takes; LANES, SUBGROUPS and ROWS (odd, against bank conflicts);
// IS_WIDE, if a key or a piece of a value has 64 bits; and MISPLACED (0; a spec gives 1, for turns out of order).
#include "algorithms/sort_digits.glsl"
#define SUM uint
#include "algorithms/tile_prefix.glsl"

const int THREADS = LANES * SUBGROUPS, BLOCK = THREADS * ROWS, DIGITS_EACH = (DIGITS + THREADS - 1) / THREADS;

// For each subgroup and digit: first how many it has, and then where in the block the next of them belongs.
shared atomic uint places[SUBGROUPS][DIGITS];
// First the tags, by place. Then the elements, each in its slot; a cell's slots lie side by side.
shared uint staged[BLOCK];
#ifdef IS_WIDE
shared uint staged_high[BLOCK];
#endif
shared atomic bool is_unstable;
// Always 0, but a driver cannot know. So it cannot work out a step's addresses ahead of a barrier and hold them in
// registers, which would halve the workgroups that run at once.
shared uint hidden_zero;

// The digits of this cell's keys, four to a word.
uint digits[(ROWS + 3) / 4];
// For each of this cell's places in the sorted block, the tag of the key that belongs there. From the top, a tag has
// the key's digit, subgroup, row and slot, so the order is stable just if the tags ascend.
uint tags[ROWS];
const uint TAG_DIGIT = 24u, TAG_SUBGROUP = 20u, TAG_ROW = 14u;

uint subgroup() {
  return min(gl_SubgroupID, uint(SUBGROUPS - 1));
}

uint lane() {
  return (gl_SubgroupInvocationID + hidden_zero) % LANES;
}

// This cell's position in the block, in its first row. Each further row is LANES on.
uint first_position() {
  return subgroup() * (LANES * ROWS) + lane();
}

uint first_slot() {
  return (subgroup() * LANES + lane()) * ROWS;
}

// What lies past `length` has the last digit, and so stays at the end.
void find_digits(WORD keys[ROWS], uint length, WORD flip, int byte) {
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    uint earlier = row % 4 > 0 ? digits[row / 4] : 0u;
    digits[row / 4] = earlier | byte_at(flipped_order(keys[row], flip), byte) << 8 * (row % 4);
  }
  if (length < BLOCK) {
    int left = int(length - first_position());
    [[unroll]] for (int row = 0; row < ROWS; row++) digits[row / 4] |= row * LANES < left ? 0u : 255u << 8 * (row % 4);
  }
}

uint digit_in(uint word, int row) {
  return word >> 8 * (row & 3) & 255u;
}

// After find_digits. Gives the count and the first place of each digit `i * THREADS + cell`.
void count_digits(out uint counts[DIGITS_EACH], out uint firsts[DIGITS_EACH]) {
  uint zero = hidden_zero, earlier = 0u;
  [[unroll]] for (int row = 0; row < ROWS; row++) places[subgroup()][digit_in(digits[row / 4] ^ zero, row)].inc();
  barrier();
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

void send_tag(uint place, uint digit, uint first_slot, int row) {
  uint own = subgroup() << TAG_SUBGROUP | first_slot;
  staged[min(place, uint(BLOCK - 1))] = (digit << TAG_DIGIT) + own + uint(row << TAG_ROW | row);
}

// `places` has reached the end of each run, so this goes backwards.
void send_tags_by_ballot() {
  [[dont_unroll]] for (int row = ROWS - 1; row >= 0; row--) {
    // An index that is not constant would move `digits` out of the registers.
    uint word, end;
    [[unroll]] for (int i = 0; i < digits.length(); i++) word = i == row / 4 ? digits[i] : word;
    uint digit = digit_in(word, row);
    LANE_SET peers = lanes_with(digit, digit);
    uint before = COUNT(peers & LANE_SET(gl_SubgroupLtMask));
    if (before == 0u) end = places[subgroup()][digit].fetch_sub(COUNT(peers));
    send_tag(subgroupShuffle(end, FIRST(peers)) - COUNT(peers) + before, digit, first_slot(), row);
  }
}

bool tags_ascend() {
  uint first = first_slot(), previous = staged[max(first, 1u) - 1u];
  bool ascend = true;
  [[unroll]] for (int i = 0; i < ROWS; i++) {
    uint tag = staged[first + i];
    ascend = ascend && previous <= tag;
    previous = tag;
  }
  return ascend;
}

// After count_digits.
void find_tags() {
  uint zero = hidden_zero, slot = first_slot();
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    uint digit = digit_in(digits[row / 4] ^ zero, row);
    send_tag(places[subgroup()][digit].inc() ^ MISPLACED, digit, slot, row);
  }
  barrier();
  if (!tags_ascend()) is_unstable.store(true);
  barrier();
  if (is_unstable.load()) send_tags_by_ballot();
  barrier();
  uint position = first_position();
  [[unroll]] for (int row = 0; row < ROWS; row++) tags[row] = staged[position + row * LANES];
}

// After find_tags, elements move by STAGE, a barrier, and `arrived`.
void stage(uint slot, uint element) {
  staged[slot] = element;
}

uint source_slot(int row) {
  return min(tags[row] % (1u << TAG_ROW), uint(BLOCK - 1));
}

#ifdef IS_WIDE
void stage(uint slot, uint64_t element) {
  staged[slot] = uint(element);
  staged_high[slot] = uint(element >> 32);
}

uint64_t arrived(int row) {
  return packUint2x32(uvec2(staged[source_slot(row)], staged_high[source_slot(row)]));
}
#else
uint arrived(int row) {
  return staged[source_slot(row)];
}
#endif

#define STAGE(held)                                                                                                    \
  {                                                                                                                    \
    barrier();                                                                                                         \
    uint slot = first_slot();                                                                                          \
    [[unroll]] for (int row = 0; row < ROWS; row++) stage(slot + row, held[row]);                                      \
  }

// Runs a statement for each `row` whose index `at` lies in `array`. That is `offset` past the row's position.
#define EACH_ROW(array, offset, statement)                                                                             \
  {                                                                                                                    \
    uint position = first_position();                                                                                  \
    [[unroll]] for (int row = 0; row < ROWS; row++) {                                                                  \
      uint at = offset + position + row * LANES;                                                                       \
      if (at < array.length()) statement;                                                                              \
    }                                                                                                                  \
  }

// After find_tags, puts a block of values in the keys' order.
#define MOVE_COLUMN(PIECE, HELD, PIECES, PART, from, from_offset, to, to_offset)                                       \
  [[dont_unroll]] for (int piece = 0; piece < PIECES; piece++) {                                                       \
    HELD column[ROWS];                                                                                                 \
    EACH_ROW(from, from_offset, column[row] = from[at] PART)                                                           \
    STAGE(column)                                                                                                      \
    barrier();                                                                                                         \
    EACH_ROW(to, to_offset, to[at] PART = PIECE(arrived(row)))                                                         \
  }
