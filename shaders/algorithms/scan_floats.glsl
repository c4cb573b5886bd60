// Rounding must not show in the order of the sums: on data of one sign they never step back, and a zero leaves
// them where they are. Nor may a device flush them: a tile whose sums are small enough for that to
// show is done again, scaled up.
// Defined by the caller: what keys.glsl and scan_rows.glsl take, WORDS (a vector of four WORDs), and
// LANE_BITS (the logarithm of LANES).
#include "algorithms/scan_rows.glsl"

// The bits of the least normal number, and of 2^FRACTION_BITS times that. Numbers from there up are multiples of
// the least normal one, and so are their sums.
const WORD LEAST_NORMAL = WORD(1) << FRACTION_BITS, LEAST_SAFE = LEAST_NORMAL * (FRACTION_BITS + 1);
const WORD LIFT = LEAST_SAFE - LEAST_NORMAL;

shared bool has_positive, has_negative;

WORDS magnitudes(QUAD x) { return TO_BITS(x) & ~SIGN; }

// Beside any larger sum, a whole tile of subnormals is lost in the rounding.
bool is_small(SUM sum) { return magnitudes(QUAD(sum)).x < 3u * LEAST_SAFE; }

// x * 2^FRACTION_BITS, exactly. It is infinite if x is too large for that.
QUAD lifted(QUAD x) {
  WORDS magnitude = magnitudes(x), from_normal = min(magnitude + LIFT, WORDS(INFINITY));
  WORDS from_subnormal = TO_BITS(QUAD(magnitude) * FROM_BITS(LEAST_NORMAL));
  return FROM_BITS(TO_BITS(x) & SIGN | mix(from_normal, from_subnormal, lessThan(magnitude, WORDS(LEAST_NORMAL))));
}

QUAD lowered(QUAD x) {
  WORDS magnitude = magnitudes(x), missing = FRACTION_BITS + 1u - min(magnitude >> FRACTION_BITS, WORDS(FRACTION_BITS));
  WORDS subnormal = (magnitude & LEAST_NORMAL - 1u | LEAST_NORMAL) >> missing;
  return FROM_BITS(TO_BITS(x) & SIGN | mix(magnitude - LIFT, subnormal, lessThan(magnitude, WORDS(LEAST_SAFE))));
}

bvec4 overflows(QUAD x) { return greaterThanEqual(magnitudes(x), WORDS(INFINITY)); }

void load_lifted(in QUAD quads[], in SUM rest[], out QUAD rows[ROWS]) {
  load_rows(quads, rest, rows);
  [[unroll]] for (int row = 0; row < ROWS; row++) rows[row] = lifted(rows[row]);
}

kernel tile(LANES * SUBGROUPS) void total_tiles(in QUAD quads[], in SUM rest[], out SUM totals[]) {
  QUAD rows[ROWS];
  load_rows(quads, rest, rows);
  SUM total = tile_total(rows);
  if (is_small(total)) {
    barrier();
    load_lifted(quads, rest, rows);
    QUAD again = QUAD(tile_total(rows));
    total = overflows(again).x ? total : lowered(again).x;
  }
  if (space.cell_index == 0) totals[space.tile_index] = total;
}

// A quad's sums within its subgroup's stretch, whose earlier rows came to `running`.
//
// Each stretch gets the very total of the stretch before it added to its own finished sums, from the shortest
// stretches up. Adding one number to two others keeps their order, so this keeps it too.
QUAD sums_in_subgroup(QUAD quad, inout SUM running) {
  precise QUAD within = QUAD(0, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
  precise SUM own = within.w + quad.w;
  [[unroll]] for (int bit = 0; bit < LANE_BITS; bit++) {
    uint span = 1u << bit;
    SUM before = subgroupShuffle(own, (gl_SubgroupInvocationID & ~(span - 1u)) - 1u & LANES - 1u);
    before = (gl_SubgroupInvocationID & span) != 0u ? before : SUM(0);
    within += before;
    own += before;
  }
  within += running;
  precise SUM next = running + subgroupShuffle(own, LANES - 1);
  running = next;
  return within;
}

// NVIDIA will not unroll a loop as long as these on doubles, and the rows then leave the registers.
#define EACH_ROW(body) { const int row = 0; body } { const int row = 1; body } { const int row = 2; body } { const int row = 3; body }
#if ROWS != 4
#error EACH_ROW has four rows
#endif

// Turns the rows into their sums, given those at the tile's start and end. The end was added up in another order,
// so the sums are held to it.
void add_up(inout QUAD rows[ROWS], SUM start, SUM end, bool has_end) {
  SUM running = SUM(0), least = SUM(0), greatest = SUM(0);
  EACH_ROW(
    QUAD quad = rows[row];
    least = min(min(least, min(quad.x, quad.y)), min(quad.z, quad.w));
    greatest = max(max(greatest, max(quad.x, quad.y)), max(quad.z, quad.w));
    rows[row] = sums_in_subgroup(quad, running);
  )
  if (least < 0.0) has_negative = true;
  if (greatest > 0.0) has_positive = true;
  SUM before = total_before(running, gl_SubgroupID), total = published_before(SUBGROUPS);
  bool is_held = has_end && !(has_negative && has_positive) && !any(overflows(QUAD(start, end, total, 0)));
  SUM low = min(start, end), high = max(start, end);
  EACH_ROW(
    precise QUAD within = rows[row] + before;
    precise QUAD sums = within + start;
    rows[row] = is_held ? mix(clamp(sums, low, high), QUAD(end), equal(within, QUAD(total))) : sums;
  )
}

kernel tile(LANES * SUBGROUPS) void scan_tiles(in QUAD quads[], in SUM rest[], in SUM starts[],
                                               out QUAD quad_sums[], out SUM rest_sums[]) {
  QUAD rows[ROWS];
  load_rows(quads, rest, rows);
  bool has_end = space.tile_index + 1 < starts.length();
  SUM start = space.tile_index < starts.length() ? starts[space.tile_index] : SUM(0);
  SUM end = has_end ? starts[space.tile_index + 1] : SUM(0);
  add_up(rows, start, end, has_end);
  [[unroll]] for (int row = 0; row < ROWS; row++) store_row(row, rows[row], bvec4(false), quad_sums, rest_sums);

  if (is_small(start)) {
    barrier();
    load_lifted(quads, rest, rows);
    add_up(rows, lifted(QUAD(start)).x, lifted(QUAD(end)).x, has_end);
    [[unroll]] for (int row = 0; row < ROWS; row++) {
      store_row(row, lowered(rows[row]), overflows(rows[row]), quad_sums, rest_sums);
    }
  }
}
