// What the passes need to know of all the keys. Defined by the caller: what sort_digits.glsl takes, and COUNTS if
// each byte's digits are to be counted.
#include "algorithms/sort_digits.glsl"

kernel void survey(in KEY key, in KEY keys[], uniform WORD flip, atomic WORD varying
#ifdef COUNTS
                   , atomic uint counts[]
#endif
) {
  WORD order = flipped_order(key, flip);
  varying.fetch_or(order ^ flipped_order(keys[0], flip));
#ifdef COUNTS
  [[unroll]] for (int position = 0; position < KEY_BYTES; position++) {
    counts[position * DIGITS + byte_at(order, position)].inc();
  }
#endif
}
