// The start and the end of a sort that finds where each row comes from, and then moves it once.
// Defined by the caller: KEY, and VALUES, as sort/columns.lua describes it.

kernel void number(in KEY key, out KEY copy, out int origin) {
  copy = key;
  origin = space.index;
}

#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) , in T from[], out T to[]
kernel void reorder(in int origin, in KEY sorted_key, out KEY key VALUES) {
#undef COLUMN
  key = sorted_key;
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to)                                                                 \
  [[dont_unroll]] for (int piece = 0; piece < PIECES; piece++) to[space.index] PART = from[origin] PART;
  VALUES
}
