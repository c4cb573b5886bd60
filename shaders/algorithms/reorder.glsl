// The end of a sort with large values, which move once, here, and not in every pass.
// Defined by the caller: KEY, and VALUE, a struct whose one field is an array of PIECES numbers.

kernel void number(out int origin) { origin = space.index; }

kernel void reorder(in KEY sorted_key, in int origin, in VALUE unsorted_values[], out KEY key, out VALUE values[]) {
  key = sorted_key;
  [[dont_unroll]] for (int i = 0; i < PIECES; i++) values[space.index].pieces[i] = unsorted_values[origin].pieces[i];
}
