// Finds the orders at several ranks, a digit in each pass from the top down, and moves no element. The digits found
// so far form a tree, in which searches that agree share a node. A node has a count and a link for each digit; the
// root is node 0, so a link of 0 leads nowhere.
// Defined by the caller: what keys.glsl takes, and KEY_BITS. To count, LEVEL, the number of digits found so far. To
// pick, the struct Search, THREADS, SUBGROUPS and MOST_DIGITS.
#include "algorithms/key_of.glsl"

// The last digit may overlap the one before.
int shift_at(int level, int digit_bits) {
  return max(KEY_BITS - (level + 1) * digit_bits, 0);
}

#ifdef LEVEL
uint entry_of(uint node, WORD order, int level, int digit_bits) {
  return node << digit_bits | uint(order >> shift_at(level, digit_bits)) & (1u << digit_bits) - 1u;
}

// `counts` are those of this level's nodes, of which the first is `first_node`. `tallies[0]` gains the NaNs.
kernel void count_digits(in KEY bits, uniform WORD flip, uniform int digit_bits, in uint links[],
                         uniform uint first_node, atomic uint counts[], atomic uint tallies[]) {
  WORD order = order_of(bits ^ flip);
  uint node = 0u;
#if LEVEL > 0
  [[unroll]] for (int level = 0; level < LEVEL; level++) {
    if (level == 0 || node != 0u) node = links[entry_of(node, order, level, digit_bits)];
  }
  if (node == 0u) return;
#elif defined(INFINITY)
  if (order == NAN_ORDER) tallies[0].inc();
#endif
  counts[entry_of(node - first_node, order, LEVEL, digit_bits)].inc();
}

#else
#define SUM uint
#include "algorithms/tile_prefix.glsl"

const int EACH = MOST_DIGITS / THREADS;

// A tile takes each search one level down. The first to choose a digit makes its node, which is the next from
// `first_child` on: `tallies[level + 1]` counts them.
kernel tile(THREADS) void pick_digit(inout Search searches[], uniform int level, uniform int digit_bits,
                                     in uint counts[], atomic uint links[], uniform uint first_child,
                                     atomic uint tallies[]) {
  Search search = searches[space.tile_index];
  uint node = level > 0 ? links[search.entry].load() : 0u;
  uint first = (gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID) * EACH, held[EACH], own = 0u;
  [[unroll]] for (int i = 0; i < EACH; i++) {
    if (first + i < 1u << digit_bits) held[i] = counts[node << digit_bits | first + i];
    own += held[i];
  }
  uint before = subgroupExclusiveAdd(own) + total_before(subgroupAdd(own), gl_SubgroupID), digit = first;
  if (search.rank - before >= own) return;
  search.rank -= before;
  [[unroll]] for (int i = 0; i < EACH; i++) {
    if (digit == first + i && search.rank >= held[i]) {
      search.rank -= held[i];
      digit++;
    }
  }
  search.order |= uint64_t(digit) << shift_at(level, digit_bits);
  search.bits = key_of(WORD(search.order));
  search.entry = node << digit_bits | digit;
  if (shift_at(level, digit_bits) > 0 && links[search.entry].compare_exchange(0u, first_child) == 0u) {
    links[search.entry].store(first_child + tallies[level + 1].inc());
  }
  searches[space.tile_index] = search;
}
#endif
