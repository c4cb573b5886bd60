// The sort on a CPU, whose driver runs loads and stores a lane at a time, and pays dearly for barriers. So each cell
// goes through a stretch of the keys by itself, with counters of its own: once to count, and once to move.
// Defined by the caller: what sort_digits.glsl takes, and LANES. A tile is one subgroup.
#include "algorithms/sort_digits.glsl"

// Mesa 22 reaches these five times as quickly as it does shared memory.
uint counters[DIGITS];

// Naming the tile makes each one a workgroup. Otherwise enki would give all these few cells to one core.
int cell() {
  return space.tile_index * LANES + space.cell_index;
}

// Its first index, and its end.
uvec2 stretch(uint length) {
  uint each = (length - 1u) / uint(space.size.x) + 1u, first = uint(cell()) * each;
  return min(uvec2(first, first + each), length);
}

void count_stretch(WORD flip, int byte, in KEY keys[]) {
  uvec2 own = stretch(keys.length());
  for (uint i = own.x; i < own.y; i++) counters[byte_at(flipped_order(keys[i], flip), byte)]++;
}

// The counters hold where each digit continues.
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) , in T from[], out T to[]
void move_stretch(WORD flip, int task, in KEY keys[], out KEY moved_keys[] VALUES) {
#undef COLUMN
  uvec2 own = stretch(keys.length());
  for (uint i = own.x; i < own.y; i++) {
    KEY key = keys[i];
    uint place = counters[byte_at(flipped_order(key, flip), task)]++;
    place = task == COPY_BACK ? i : place;
    moved_keys[place] = key;
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) to[place] = from[i];
    VALUES
#undef COLUMN
  }
}

// `counts` has those of all the cells for one digit, and then for the next.
kernel tile(LANES) void count_digits(uniform int pass, uniform WORD flip, uniform WORD varying, in KEY keys[],
                                     out uint counts[]) {
  int task = task_of(pass, varying);
  if (task < 0) return;
  count_stretch(flip, task, keys);
  for (int digit = 0; digit < DIGITS; digit++) counts[digit * space.size.x + cell()] = counters[digit];
}

// `starts` is the scan of those counts.
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) , in T from[], out T to[]
kernel tile(LANES) void move_rows(uniform int pass, uniform WORD flip, uniform WORD varying, in uint starts[],
                                  in KEY keys[], out KEY moved_keys[] VALUES) {
#undef COLUMN
  int task = task_of(pass, varying);
  if (task == IDLE) return;
  for (int digit = 0; digit < DIGITS; digit++) counters[digit] = starts[digit * space.size.x + cell()];
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) , from, to
  move_stretch(flip, task, keys, moved_keys VALUES);
#undef COLUMN
}

#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) , in T from[], out T to[]
void whole_pass(WORD flip, int task, in KEY keys[], out KEY moved_keys[] VALUES) {
#undef COLUMN
  if (task >= 0) {
    for (int digit = 0; digit < DIGITS; digit++) counters[digit] = 0u;
    count_stretch(flip, task, keys);
    uint earlier = 0u;
    for (int digit = 0; digit < DIGITS; digit++) {
      uint count = counters[digit];
      counters[digit] = earlier + subgroupExclusiveAdd(count);
      earlier += subgroupAdd(count);
    }
  }
#define COLUMN(T, PIECE, HELD, PIECES, PART, from, to) , from, to
  if (task != IDLE) move_stretch(flip, task, keys, moved_keys VALUES);
#undef COLUMN
  barrier();
}

// A whole sort by one tile.
#define COLUMN(T, PIECE, HELD, PIECES, PART, values, spare) , inout T values[], inout T spare[]
kernel tile(LANES) void sort_alone(uniform WORD flip, inout KEY keys[], inout KEY spare_keys[] VALUES) {
#undef COLUMN
  uvec2 own = stretch(keys.length());
  WORD varying = WORD(0), first = flipped_order(keys[0], flip);
  for (uint i = own.x; i < own.y; i++) varying |= flipped_order(keys[i], flip) ^ first;
  varying = WORD(packUint2x32(subgroupOr(unpackUint2x32(varying))));
  [[dont_unroll]] for (int pass = 0; pass < KEY_BYTES; pass += 2) {
#define COLUMN(T, PIECE, HELD, PIECES, PART, values, spare) , values, spare
    whole_pass(flip, task_of(pass, varying), keys, spare_keys VALUES);
#undef COLUMN
#define COLUMN(T, PIECE, HELD, PIECES, PART, values, spare) , spare, values
    whole_pass(flip, task_of(pass + 1, varying), spare_keys, keys VALUES);
  }
}
