// Rounding must not show in the order of the sums: on data of one sign they never step back, and a zero leaves
// them where they are. Nor may a device flush them: a tile that could meet a subnormal is done again, scaled up.
// Defined by the caller: what keys.glsl and scan_rows.glsl take.
#include "algorithms/scan_rows.glsl"

const uint HAS_POSITIVE = 1u, HAS_NEGATIVE = 2u, HAS_TINY = 4u;
// The bits of the least normal number, and of 2^FRACTION_BITS times that. Numbers from there up are multiples of
// the least normal one, and so are their sums.
const WORD LEAST_NORMAL = WORD(1) << FRACTION_BITS, LEAST_SAFE = LEAST_NORMAL * (FRACTION_BITS + 1);
const WORD LIFT = LEAST_SAFE - LEAST_NORMAL;

shared atomic uint tile_kinds;

uint kind_of(SUM x) {
  WORD bits = TO_BITS(x), magnitude = bits & ~SIGN;
  return magnitude == 0u ? 0u : (bits >= SIGN ? HAS_NEGATIVE : HAS_POSITIVE) | (magnitude < LEAST_SAFE ? HAS_TINY : 0u);
}

// The tile's next barrier makes `tile_kinds` whole.
void note_kinds(QUAD rows[ROWS]) {
  uint kinds = 0u;
  [[unroll]] for (int i = 0; i < 4 * ROWS; i++) kinds |= kind_of(rows[i / 4][i % 4]);
  kinds = subgroupOr(kinds);
  if (subgroupElect()) tile_kinds.fetch_or(kinds);
}

// x * 2^FRACTION_BITS, exactly. It is infinite if x is too large for that.
SUM lifted(SUM x) {
  WORD bits = TO_BITS(x), magnitude = bits & ~SIGN;
  WORD from_subnormal = TO_BITS(SUM(magnitude) * FROM_BITS(LEAST_NORMAL));
  return FROM_BITS(bits & SIGN | (magnitude < LEAST_NORMAL ? from_subnormal : min(magnitude + LIFT, INFINITY)));
}

SUM lowered(SUM x) {
  WORD bits = TO_BITS(x), magnitude = bits & ~SIGN;
  int missing = FRACTION_BITS + 1 - min(int(magnitude >> FRACTION_BITS), FRACTION_BITS);
  WORD subnormal = (magnitude & LEAST_NORMAL - 1u | LEAST_NORMAL) >> missing;
  return FROM_BITS(bits & SIGN | (magnitude < LEAST_SAFE ? subnormal : magnitude - LIFT));
}

bool has_overflowed(SUM x) { return (TO_BITS(x) & ~SIGN) >= INFINITY; }

void load_lifted(in QUAD quads[], in SUM rest[], out QUAD rows[ROWS]) {
  load_rows(quads, rest, rows);
  [[unroll]] for (int i = 0; i < 4 * ROWS; i++) rows[i / 4][i % 4] = lifted(rows[i / 4][i % 4]);
}

kernel tile(LANES * SUBGROUPS) void total_tiles(in QUAD quads[], in SUM rest[], out SUM totals[]) {
  QUAD rows[ROWS];
  load_rows(quads, rest, rows);
  note_kinds(rows);
  SUM total = tile_total(rows);
  if ((tile_kinds.load() & HAS_TINY) != 0u) {
    barrier();
    load_lifted(quads, rest, rows);
    SUM again = tile_total(rows);
    total = has_overflowed(again) ? total : lowered(again);
  }
  if (space.cell_index == 0) totals[space.tile_index] = total;
}

// Turns the rows into their sums, given those at the tile's `start` and `end`.
//
// Within the tile, each stretch gets the very total of the stretch before it added to its own finished sums, from
// the shortest stretches up. Adding one number to two others keeps their order, so this keeps it too. The end
// was added up in another order, so the sums are held to it.
void add_up(inout QUAD rows[ROWS], SUM start, SUM end, bool has_end) {
  precise SUM running = SUM(0);
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    QUAD quad = rows[row];
    precise QUAD within = QUAD(0, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
    precise SUM own = within.w + quad.w;
    [[unroll]] for (uint span = 1u; span < LANES; span *= 2u) {
      SUM before = subgroupShuffle(own, (gl_SubgroupInvocationID & ~(span - 1u)) - 1u & LANES - 1u);
      before = (gl_SubgroupInvocationID & span) != 0u ? before : SUM(0);
      within += before;
      own += before;
    }
    within += running;
    rows[row] = within;
    running += subgroupShuffle(own, LANES - 1);
  }
  SUM before = total_before(running, gl_SubgroupID), total = published_before(SUBGROUPS);
  uint signs = tile_kinds.load() & (HAS_POSITIVE | HAS_NEGATIVE);
  bool is_held = has_end && signs != (HAS_POSITIVE | HAS_NEGATIVE) && !has_overflowed(total);
  [[unroll]] for (int i = 0; i < 4 * ROWS; i++) {
    precise SUM within = rows[i / 4][i % 4] + before, sum = start + within;
    bool is_past = signs == HAS_NEGATIVE ? sum < end : sum > end;
    rows[i / 4][i % 4] = all(bvec2(is_held, any(bvec2(is_past, within == total)))) ? end : sum;
  }
}

kernel tile(LANES * SUBGROUPS) void scan_tiles(in QUAD quads[], in SUM rest[], in SUM starts[],
                                               out QUAD quad_sums[], out SUM rest_sums[]) {
  QUAD rows[ROWS];
  load_rows(quads, rest, rows);
  bool has_end = space.tile_index + 1 < starts.length();
  SUM start = space.tile_index < starts.length() ? starts[space.tile_index] : SUM(0);
  SUM end = has_end ? starts[space.tile_index + 1] : SUM(0);
  note_kinds(rows);
  add_up(rows, start, end, has_end);
  [[unroll]] for (int row = 0; row < ROWS; row++) store_row(row, rows[row], bvec4(false), quad_sums, rest_sums);

  if (((tile_kinds.load() | kind_of(start)) & HAS_TINY) != 0u) {
    barrier();
    load_lifted(quads, rest, rows);
    add_up(rows, lifted(start), lifted(end), has_end);
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      bvec4 skips;
      [[unroll]] for (int i = 0; i < 4; i++) {
        skips[i] = has_overflowed(rows[row][i]);
        rows[row][i] = lowered(rows[row][i]);
      }
      store_row(row, rows[row], skips, quad_sums, rest_sums);
    }
  }
}
