// A whole sort by one workgroup of a GPU. Defined by the caller: what sort_tile.glsl takes, and CARRIES if there are
// values, or ORIGINS to give the keys' indices in order and leave the keys alone.
#include "algorithms/sort_tile.glsl"

#define COLUMN(T, PIECE, HELD, PIECES, PART, values, unused) , inout T values[]
#ifdef ORIGINS
kernel tile(THREADS) void sort_block(uniform WORD flip, in KEY keys[], out int origins[]) {
#else
kernel tile(THREADS) void sort_block(uniform WORD flip, inout KEY keys[] VALUES) {
#endif
#undef COLUMN
  WORD held[ROWS];
  uint sources[ROWS], counts[DIGITS_EACH], firsts[DIGITS_EACH];
  EACH_ROW(keys, position_of(row), held[row] = keys[at])
  [[unroll]] for (int row = 0; row < ROWS; row++) sources[row] = position_of(row);
  [[dont_unroll]] for (int byte = 0; byte < KEY_BYTES; byte++) {
    tag_digits(held, keys.length(), flip, byte);
    count_digits(counts, firsts);
    send_tags();
    receive_tags();
    for (int i = 0; i < DIGITS / LANES; i++) places[subgroup()][i * LANES + lane()].store(0u);
    permute(held);
#if defined(ORIGINS) || defined(CARRIES)
    permute(sources);
#endif
  }
#ifdef ORIGINS
  EACH_ROW(origins, position_of(row), origins[at] = int(sources[row]))
#else
  EACH_ROW(keys, position_of(row), keys[at] = KEY(held[row]))
  tags = sources;
#define COLUMN(T, PIECE, HELD, PIECES, PART, values, unused)                                                               \
  MOVE_COLUMN(PIECE, HELD, PIECES, PART, values, position_of(row), values, position_of(row))
  VALUES
#endif
}
