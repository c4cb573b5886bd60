// A whole sort by one workgroup of a GPU. It sorts by every byte: to skip one, its barriers would need checking, which
// costs more than the skipping saves.
// Defined by the caller: what sort_tile.glsl takes, and CARRIES if there are values, or else ORIGINS to give the keys'
// indices in order and leave the keys alone.
#include "algorithms/sort_tile.glsl"

#define PERMUTE(T, held)                                                                                               \
  STAGE(held)                                                                                                          \
  barrier();                                                                                                           \
  [[unroll]] for (int row = 0; row < ROWS; row++) held[row] = T(arrived(row));

#define COLUMN(T, PIECE, HELD, PIECES, PART, values, unused) , inout T values[]
#ifdef ORIGINS
kernel tile(THREADS) void sort_block(uniform WORD flip, in KEY keys[], out int origins[]) {
  uint first_source = first_position(), source_step = LANES;
#else
kernel tile(THREADS) void sort_block(uniform WORD flip, inout KEY keys[] VALUES) {
  uint first_source = first_slot(), source_step = 1u;
#endif
#undef COLUMN
  WORD held[ROWS];
  uint sources[ROWS], counts[DIGITS_EACH], firsts[DIGITS_EACH];
  EACH_ROW(keys, 0u, held[row] = keys[at])
  [[unroll]] for (int row = 0; row < ROWS; row++) sources[row] = first_source + row * source_step;
  [[dont_unroll]] for (int byte = 0; byte < KEY_BYTES; byte++) {
    find_digits(held, keys.length(), flip, byte);
    count_digits(counts, firsts);
    find_tags();
    uint first = lane();
    for (int i = 0; i < DIGITS; i += LANES) places[subgroup()][first + i].store(0u);
    PERMUTE(WORD, held)
#if defined(ORIGINS) || defined(CARRIES)
    PERMUTE(uint, sources)
#endif
  }
#ifdef ORIGINS
  EACH_ROW(origins, 0u, origins[at] = int(sources[row]))
#else
  EACH_ROW(keys, 0u, keys[at] = KEY(held[row]))
  tags = sources;
#define COLUMN(T, PIECE, HELD, PIECES, PART, values, unused)                                                           \
  MOVE_COLUMN(PIECE, HELD, PIECES, PART, values, 0u, values, 0u)
  VALUES
#endif
}
