// The k best of many items, for a small k, as a tournament. Items are dealt into heats, whose winners are the items
// of the next round, until a tile can hold them all. The k best of a round all ran in the heats of the k best of the
// round after it, so on the way back a tile looks at only those.
// Defined by the caller: what keys.glsl takes, FLIP, THREADS, ROWS, WIDTH, MOST, ENTRY (two WORDs), and IS_FIRST in
// the round whose items are the elements.
#include "algorithms/keys.glsl"

// An entry is an order and an element's index. The lesser is the better.
const ENTRY NOBODY = ENTRY(~WORD(0));

bool beats(ENTRY a, ENTRY b) {
  return a.x < b.x || a.x == b.x && uint(a.y) < uint(b.y);
}

#ifdef IS_FIRST
#define ITEM KEY
#define ENTRY_AT(at) ENTRY(order_of(items[at] ^ WORD(FLIP)), at)
#else
#define ITEM ENTRY
#define ENTRY_AT(at) items[at]
#endif

// WIDTH heats, of 2^heat_bits items each, lie interleaved, so that neighbouring cells read neighbouring items.
uint first_in_heat(uint heat, int heat_bits) {
  return (heat / WIDTH * WIDTH << heat_bits) + heat % WIDTH;
}

kernel tile(WIDTH) void run_heats(in ITEM items[], uniform int heat_bits, out ENTRY winner) {
  uint first = first_in_heat(space.index, heat_bits), end = items.length();
  ENTRY best = NOBODY;
  for (int step = 0; step < (1 << heat_bits) / ROWS; step++, first += ROWS * WIDTH) {
    ENTRY held[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      uint at = min(first + row * WIDTH, end - 1u);
      held[row] = ENTRY_AT(at);
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      best = first + row * WIDTH < end && beats(held[row], best) ? held[row] : best;
    }
  }
  winner = best;
}

shared WORD orders[MOST * ROWS];
shared uint indices[MOST * ROWS];
shared ENTRY cutoff;
shared atomic uint finalist_count;

void publish(uint place, ENTRY entry) {
  orders[place] = entry.x;
  indices[place] = uint(entry.y);
}

uint rank_among(uint count, ENTRY entry) {
  uint rank = 0u;
  for (uint i = 0u; i < count; i++) rank += uint(beats(ENTRY(orders[i], indices[i]), entry));
  return rank;
}

// Writes the indices of the best, best first, and in the first round the elements too. If `heat_bits` is above 0,
// `best` starts with those of the next round, whose items each stand for 2^span_bits elements.
kernel tile(THREADS) void pick_best(in ITEM items[], uniform int heat_bits, uniform int span_bits, inout int best[],
                                    out KEY elements[]) {
  uint k = best.length(), end = items.length(), places[ROWS];
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    uint slot = row * THREADS + space.cell_index;
    places[row] = slot;
    if (heat_bits > 0) {
      uint index = best[slot % k], heat = (index / WIDTH >> span_bits) * WIDTH + index % WIDTH;
      places[row] = slot < k << heat_bits ? first_in_heat(heat, heat_bits) + slot / k * WIDTH : end;
    }
  }
  ENTRY held[ROWS], own = NOBODY;
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    uint at = min(places[row], end - 1u);
    held[row] = ENTRY_AT(at);
  }
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    held[row] = places[row] < end ? held[row] : NOBODY;
    own = beats(held[row], own) ? held[row] : own;
  }
  // The same argument once more: only the k cells with the best entries can hold finalists.
  publish(space.cell_index, own);
  barrier();
  if (own != NOBODY && rank_among(THREADS, own) == k - 1u) cutoff = own;
  barrier();
  ENTRY worst = cutoff;
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    if (!beats(worst, held[row])) publish(finalist_count.inc(), held[row]);
  }
  barrier();
  uint count = finalist_count.load();
  for (uint i = space.cell_index; i < count; i += THREADS) {
    uint rank = rank_among(count, ENTRY(orders[i], indices[i]));
    if (rank < k) {
      best[rank] = int(indices[i]);
#ifdef IS_FIRST
      elements[rank] = items[indices[i]];
#endif
    }
  }
}
