// A stable radix sort takes a byte of the keys in each pass, from the lowest, and skips those in which no keys
// differ. Passes go to a spare copy and back, and each writes keys and values in one dispatch. So wherever the sort
// stops, the program's vecs hold all their rows.
// Defined by the includer: what keys.glsl takes, KEY_BYTES, and VALUES, as sort/columns.lua describes it.
#include "algorithms/keys.glsl"

const int DIGITS = 256;

// `flip` has the bits to invert for a signed integer, or for descending order.
WORD flipped_order(WORD key, WORD flip) {
  return order_of(key ^ flip);
}

uint byte_at(WORD order, int position) {
  return uint(order >> 8 * (position & KEY_BYTES - 1)) & 255u;
}

const int IDLE = -1, COPY_BACK = -2;

// The position of the byte that a pass sorts by, given the bits that vary; or else what the pass does instead.
int task_of(int pass, WORD varying) {
  int needed = 0, task = IDLE;
  [[unroll]] for (int position = 0; position < KEY_BYTES; position++) {
    bool varies = byte_at(varying, position) != 0u;
    task = varies && needed == pass ? position : task;
    needed += int(varies);
  }
  return needed == pass && pass % 2 == 1 ? COPY_BACK : task;
}
