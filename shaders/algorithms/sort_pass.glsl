// One pass on a GPU, which reads each key once. A workgroup takes a block, publishes how many keys it has of each
// digit, and looks back along the earlier blocks for where its own go (Adinets and Merrill's Onesweep). If one of
// them is slow to publish, it counts that block itself, so none relies on another's progress (Smith, Levien and
// Owens's Decoupled Fallback).
// Defined by the caller: what sort_tile.glsl takes, WINDOW (how many blocks one look takes in), and PATIENCE (the most
// looks at a block that has published nothing).
#include "algorithms/sort_tile.glsl"

// `chain` starts as zeros. It has a counter of started blocks for each pass, and then two tables, which the passes use
// in turn, with a link for each block and digit. A link is 0, or 1 more than the block's count, or else FINAL with
// where the digit continues after the block.
const uint COUNTERS = 32u, FINAL = 1u << 31;

uint link_at(int pass, uint block, uint digit) {
  return COUNTERS + (2u * block + uint(pass & 1)) * DIGITS + digit;
}

// No index in this kernel can fault. If one could, the look-back would also have to watch the record of faults.
#define READ(array, index, how) ((index) < array.length() ? array[index] how : 0u)

void publish(atomic uint chain[], uint at, uint link) {
  if (at < chain.length()) chain[at].store(link);
}

// These three are called by whole subgroups, whose lanes have consecutive digits.

uint recount(in KEY keys[], uint block, WORD flip, int byte, uint digit) {
  uint count = 0u;
  [[dont_unroll]] for (int row = 0; row < ROWS * SUBGROUPS; row++) {
    uint at = block * BLOCK + row * LANES + lane();
    WORD key = READ(keys, at, );
    count += COUNT(lanes_with(byte_at(flipped_order(key, flip), byte), digit));
  }
  return count;
}

uint total_below(in uint totals[], int byte, uint digit) {
  uint earlier = 0u, own = byte * DIGITS + digit;
  for (uint i = LANES; i < DIGITS; i += LANES) {
    uint at = own - i;
    if (i <= digit) earlier += READ(totals, at, );
  }
  return subgroupAdd(earlier) + subgroupExclusiveAdd(READ(totals, own, ));
}

// Where a block's first key with this digit belongs.
uint look_back(atomic uint chain[], in uint totals[], in KEY keys[], int pass, uint block, WORD flip, int byte,
               uint digit) {
  uint sum = 0u, looks = 0u;
  bool is_found = false;
  for (;;) {
    while (!is_found && block > 0u && looks < PATIENCE) {
      uint links[WINDOW], end = block;
      [[unroll]] for (uint i = 0u; i < WINDOW; i++) {
        uint at = link_at(pass, end - i - 1u, digit);
        links[i] = i < end ? READ(chain, at, .load()) : 0u;
      }
      bool goes_on = true;
      [[unroll]] for (uint i = 0u; i < WINDOW; i++) {
        goes_on = goes_on && links[i] != 0u && !is_found;
        is_found = is_found || goes_on && links[i] >= FINAL;
        sum += goes_on ? links[i] - (is_found ? FINAL : 1u) : 0u;
        block -= uint(goes_on);
      }
      looks = block == end ? looks + 1u : 0u;
    }
    if (subgroupAll(is_found || block == 0u)) break;
    uint latest = subgroupMax(is_found ? 0u : block), count = recount(keys, latest - 1u, flip, byte, digit);
    if (!is_found && block == latest) {
      sum += count;
      block--;
      looks = 0u;
    }
  }
  if (!subgroupAll(is_found)) {
    uint below = total_below(totals, byte, digit);
    sum += is_found ? 0u : below;
  }
  return sum;
}

// Blocks are handed out as workgroups start, so those that one looks back at have at least started.
shared uint taken_block;
// From a place in the sorted block to one in the output.
shared uint jumps[DIGITS];

#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) , in T from[], out T to[]
kernel tile(THREADS) void sort_pass(uniform int pass, uniform WORD flip, uniform WORD varying, in uint totals[],
                                    atomic uint chain[], in KEY keys[], out KEY moved_keys[] VALUES) {
#undef COLUMN
  int byte = task_of(pass, varying);
  if (byte == IDLE) return;
  if (byte == COPY_BACK) {
    // A few rows at a time: all at once would need more registers than anything else here.
    [[dont_unroll]] for (int first = 0; first < ROWS; first += 8) {
      uint start = uint(space.tile_index) * BLOCK + first_position() + first * LANES;
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to)                                                                 \
  [[unroll]] for (int row = 0; row < 8; row++) {                                                                       \
    uint at = start + row * LANES;                                                                                     \
    if (first + row < ROWS && at < from.length() && at < to.length()) to[at] = from[at];                               \
  }
      COLUMN(, , , , , keys, moved_keys) VALUES
#undef COLUMN
    }
    return;
  }

  uint cell = gl_LocalInvocationIndex % THREADS, counts[DIGITS_EACH], firsts[DIGITS_EACH];
  if (cell == 0u) taken_block = chain[pass].inc();
  barrier();
  uint block = taken_block, start = block * BLOCK;
  WORD held[ROWS];
  EACH_ROW(keys, start, held[row] = keys[at])
  find_digits(held, keys.length() - start, flip, byte);
  count_digits(counts, firsts);
  [[dont_unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    if (cell < DIGITS) {
      publish(chain, link_at(pass, block, i * THREADS + cell), counts[i] + 1u);
      publish(chain, link_at(pass + 1, block, i * THREADS + cell), 0u);
    }
  }
  find_tags();
  STAGE(held)
  // The later this comes, the less it waits.
  [[dont_unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    uint digit = i * THREADS + cell;
    if (digit < DIGITS) {
      uint first = look_back(chain, totals, keys, pass, block, flip, byte, digit);
      publish(chain, link_at(pass, block, digit), FINAL | first + counts[i]);
      jumps[digit] = first - firsts[i];
    }
  }
  barrier();

  // The rows of one digit are now side by side, so the stores are too.
#define JUMP jumps[tags[row] >> TAG_DIGIT]
  EACH_ROW(moved_keys, JUMP, moved_keys[at] = KEY(arrived(row)))
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) MOVE_COLUMN(PIECE, HELD, PIECES, PART, from, start, to, JUMP)
  VALUES
}
