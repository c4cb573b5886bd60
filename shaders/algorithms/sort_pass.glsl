// One pass on a GPU, which reads each key once. A workgroup takes a block, publishes how many keys it has of each
// digit, and looks back along the earlier blocks for where its own go (Adinets and Merrill's Onesweep). If one of
// them is slow to publish, it counts that block itself, so none relies on another's progress (Smith, Levien and
// Owens's Decoupled Fallback).
// Defined by the caller: what sort_tile.glsl takes, and PATIENCE, the most looks at a block that has published nothing.
#include "algorithms/sort_tile.glsl"

// `chain` starts as zeros. It has a counter of started blocks for each pass, and then two tables, which the passes use
// in turn, with a link for each block and digit. A link is 0, or 1 more than the block's count, or else FINAL with
// where the digit continues after the block.
const uint COUNTERS = 32u, FINAL = 1u << 31;
// How many links one look reads.
const uint WINDOW = 4u;

uint link_at(int pass, uint block, uint digit) {
  return COUNTERS + (2u * block + uint(pass & 1)) * DIGITS + digit;
}

// No index in this kernel can fault. If one could, each look would first have to read the record of faults.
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
  while (block > 0u && !subgroupAll(is_found)) {
    if (looks >= PATIENCE) {
      uint count = recount(keys, --block, flip, byte, digit);
      sum += is_found ? 0u : count;
      looks = 0u;
    } else {
      uint links[WINDOW], end = block;
      [[unroll]] for (uint i = 0u; i < WINDOW; i++) {
        uint at = link_at(pass, end - i - 1u, digit);
        links[i] = READ(chain, at, .load());
      }
      bool goes_on = true;
      [[unroll]] for (uint i = 0u; i < WINDOW; i++) {
        goes_on = subgroupAll(is_found || links[i] != 0u) && goes_on && block > 0u;
        if (goes_on && !is_found) {
          is_found = links[i] >= FINAL;
          sum += links[i] - (is_found ? FINAL : 1u);
        }
        block -= uint(goes_on);
      }
      looks = block == end ? looks + 1u : 0u;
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
  uint cell = gl_LocalInvocationIndex % THREADS;
  WORD held[ROWS];
  if (byte == COPY_BACK) {
    uint first = uint(space.tile_index) * BLOCK + cell;
    EACH_ROW(keys, first + row * THREADS, held[row] = keys[at])
    EACH_ROW(moved_keys, first + row * THREADS, moved_keys[at] = KEY(held[row]))
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) EACH_ROW(to, first + row * THREADS, to[at] = from[at])
    VALUES
#undef COLUMN
    return;
  }

  if (cell == 0u) taken_block = chain[pass].inc();
  barrier();
  uint block = taken_block, start = block * BLOCK;
  uint counts[DIGITS_EACH], firsts[DIGITS_EACH];
  EACH_ROW(keys, start + position_of(row), held[row] = keys[at])
  tag_digits(held, keys.length() - start, flip, byte);
  count_digits(counts, firsts);
  [[dont_unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    if (cell < DIGITS) {
      publish(chain, link_at(pass, block, i * THREADS + cell), counts[i] + 1u);
      publish(chain, link_at(pass + 1, block, i * THREADS + cell), 0u);
    }
  }
  send_tags();
  [[dont_unroll]] for (int i = 0; i < DIGITS_EACH; i++) {
    uint digit = i * THREADS + cell;
    if (digit < DIGITS) {
      uint first = look_back(chain, totals, keys, pass, block, flip, byte, digit);
      publish(chain, link_at(pass, block, digit), FINAL | first + counts[i]);
      jumps[digit] = first - firsts[i];
    }
  }
  receive_tags();

  // Going through shared memory puts the rows of one digit side by side, so the stores are too.
#define TARGET jumps[digit_in(tags[row])] + position_of(row)
  permute(held);
  EACH_ROW(moved_keys, TARGET, moved_keys[at] = KEY(held[row]))
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) MOVE_COLUMN(PIECE, HELD, PIECES, PART, from, start + position_of(row), to, TARGET)
  VALUES
}
