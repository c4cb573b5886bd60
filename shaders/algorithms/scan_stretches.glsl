// Exclusive prefix sums on a GPU. They take two passes, so that no workgroup waits for another, and floats are added in
// the same order on every run. Each subgroup has a stretch of its own, and takes it a row at a time.
// Defined by the caller: what scan_quads.glsl takes, LANES and SUBGROUPS (of a tile), LANE_BITS (the logarithm of
// LANES), ROWS (quads for each cell), TILES_FOR_A_LANE, and PAIR (of SUMs).
#include "algorithms/scan_quads.glsl"

// NVIDIA will not unroll a loop as long as these on doubles, and the rows then leave the registers.
#define EACH_ROW(body) { const int row = 0; body } { const int row = 1; body } { const int row = 2; body } { const int row = 3; body }
#if ROWS != 4
#error EACH_ROW has four rows
#endif

uint own_stretch() {
  return uint(space.tile_index) * SUBGROUPS + gl_SubgroupID;
}

uint quad_index(int row) {
  return (own_stretch() * ROWS + row) * LANES + gl_SubgroupInvocationID;
}

bool has_rest(int whole_quads) {
  return own_stretch() == whole_quads / (LANES * ROWS);
}

// With no rest, which no total needs.
void load_whole_rows(in QUAD quads[], out QUAD rows[ROWS]) {
  EACH_ROW(rows[row] = QUAD(0); if (quad_index(row) < quads.length()) rows[row] = quads[quad_index(row)];)
}

void load_rows(in QUAD quads[], in SUM rest[], out QUAD rows[ROWS]) {
  load_whole_rows(quads, rows);
  if (rest.length() > 0 && has_rest(quads.length())) {
    QUAD last = padded(rest);
    EACH_ROW(if (quad_index(row) == quads.length()) rows[row] = last;)
  }
}

void store_rows(QUAD rows[ROWS], bool is_lifted, inout QUAD quad_sums[], inout SUM rest_sums[]) {
  EACH_ROW(store_quad(quad_index(row), rows[row], is_lifted, quad_sums);)
  if (rest_sums.length() > 0 && has_rest(quad_sums.length())) {
    QUAD last;
    EACH_ROW(if (quad_index(row) == quad_sums.length()) last = rows[row];)
    if (gl_SubgroupInvocationID == quad_sums.length() % LANES) store_rest(last, is_lifted, rest_sums);
  }
}

SUM total_of_rows(QUAD rows[ROWS], bool is_lifted) {
  precise QUAD sums = QUAD(0);
  EACH_ROW(sums += is_lifted ? lifted(rows[row]) : rows[row];)
  precise SUM own = sums.x + sums.y + sums.z + sums.w;
  return subgroupAdd(own);
}

SUM total_of_stretch(in QUAD quads[]) {
  QUAD rows[ROWS];
  load_whole_rows(quads, rows);
  SUM total = total_of_rows(rows, false);
  if (is_small(total)) total = lowered_or(total, total_of_rows(rows, true));
  return total;
}

// Lanes are added up in spans of 1, 2, 4 and so on. Each span that is a second half gets the very total of the first
// half added to its own finished sums. Adding one number to two others keeps their order, so this keeps it too.
//
// Gives that total for this lane's span of 2^bit, or zero in a first half.
SUM total_of_lanes_before(SUM total, int bit) {
  uint lane = gl_SubgroupInvocationID, span = 1u << bit;
  SUM before = subgroupShuffle(total, (lane & ~(span - 1u)) - 1u & LANES - 1u);
  return (lane & span) != 0u ? before : SUM(0);
}

// A quad's sums within its stretch, whose earlier rows came to `running`.
QUAD sums_in_stretch(QUAD quad, inout SUM running) {
  precise SUM own;
  precise QUAD within = sums_in_quad(quad, own);
  [[unroll]] for (int bit = 0; bit < LANE_BITS; bit++) {
    SUM before = total_of_lanes_before(own, bit);
    within += before;
    own += before;
  }
  within += running;
  precise SUM next = running + subgroupShuffle(own, LANES - 1);
  running = next;
  return within;
}

bool has_one_sign(QUAD rows[ROWS]) {
  QUAD least = QUAD(0), greatest = QUAD(0);
  EACH_ROW(least = min(least, rows[row]); greatest = max(greatest, rows[row]);)
  return !subgroupAny(any(lessThan(least, QUAD(0)))) || !subgroupAny(any(greaterThan(greatest, QUAD(0))));
}

// Given the sums at its start and its end. The end leaves out the rest, and so is no bound for the stretch with that.
void scan_stretch(in QUAD quads[], in SUM rest[], SUM start, SUM end, inout QUAD quad_sums[], inout SUM rest_sums[]) {
  QUAD bounds = QUAD(start, has_rest(quads.length()) ? UNKNOWN : end, 0, 0);
  int passes = is_small(start) ? 2 : 1;
  [[dont_unroll]] for (int pass = 0; pass < passes; pass++) {
    QUAD rows[ROWS];
    load_rows(quads, rest, rows);
    if (pass > 0) {
      bool may_flush = has_tiny(bounds);
      EACH_ROW(may_flush = has_tiny(rows[row]) || may_flush;)
      if (!subgroupAny(may_flush)) break;
      EACH_ROW(rows[row] = lifted(rows[row]);)
      bounds = lifted(bounds);
    }
    bvec4 holds = bvec4(IS_ROUNDED && has_one_sign(rows));
    SUM total = SUM(0);
    EACH_ROW(rows[row] = sums_in_stretch(rows[row], total);)
    EACH_ROW(rows[row] = sums_between(bounds.x, bounds.y, rows[row], total, holds);)
    store_rows(rows, pass > 0, quad_sums, rest_sums);
  }
}

// With many tiles, the totals of their stretches are scanned between these two kernels.
kernel tile(LANES * SUBGROUPS) void total_stretches(in QUAD quads[], out SUM totals[]) {
  SUM total = total_of_stretch(quads);
  if (subgroupElect()) totals[own_stretch()] = total;
}

kernel tile(LANES * SUBGROUPS) void scan_stretches(in QUAD quads[], in SUM rest[], in SUM starts[],
                                                   out QUAD quad_sums[], out SUM rest_sums[]) {
  SUM end = own_stretch() + 1u < starts.length() ? starts[own_stretch() + 1u] : UNKNOWN;
  scan_stretch(quads, rest, starts[own_stretch()], end, quad_sums, rest_sums);
}

shared PAIR stretch_totals[SUBGROUPS];

// Totals are added up both as they are and lifted, which needs no branch.
PAIR paired(SUM total) {
  return PAIR(total, lifted(QUAD(total)).x);
}

SUM unpaired(PAIR sum) {
  return is_small(sum.x) ? lowered_or(sum.x, sum.y) : sum.x;
}

// Of the tile's first `count` stretches.
SUM total_in_tile(in QUAD quads[], uint count) {
  SUM own = total_of_stretch(quads);
  if (subgroupElect()) stretch_totals[gl_SubgroupID] = paired(own);
  barrier();
  precise PAIR total = PAIR(0);
  [[unroll]] for (uint i = 0u; i < SUBGROUPS; i++) total += i < count ? stretch_totals[i] : PAIR(0);
  return unpaired(total);
}

// Of those of this lane's tiles that come before this tile.
PAIR total_of_own_tiles(in SUM totals[]) {
  precise PAIR total = PAIR(0);
  [[unroll]] for (uint i = 0u; i < TILES_FOR_A_LANE; i++) {
    uint at = gl_SubgroupInvocationID * TILES_FOR_A_LANE + i;
    total += paired(at < space.tile_index ? totals[at] : SUM(0));
  }
  return total;
}

// Adds the tiles before to a sum within this one. This tile's total then has the very bits of the next one's zero.
SUM after_tiles(SUM within, PAIR own_tiles) {
  uint place = uint(space.tile_index) / TILES_FOR_A_LANE;
  precise PAIR total = own_tiles, sum = paired(within) + subgroupShuffle(total, place);
  [[unroll]] for (int bit = 0; bit < LANE_BITS; bit++) {
    PAIR before = PAIR(total_of_lanes_before(total.x, bit), total_of_lanes_before(total.y, bit));
    total += before;
    sum += subgroupShuffle(before, place);
  }
  return unpaired(sum);
}

// With so few tiles that a subgroup can add up their totals itself, these two need nothing between them. One tile needs
// only the second.
kernel tile(LANES * SUBGROUPS) void total_tiles(in QUAD quads[], out SUM totals[]) {
  SUM total = total_in_tile(quads, SUBGROUPS);
  if (space.cell_index == 0) totals[space.tile_index] = total;
}

kernel tile(LANES * SUBGROUPS) void scan_tiles(in QUAD quads[], in SUM rest[], in SUM totals[], out QUAD quad_sums[],
                                               out SUM rest_sums[]) {
  PAIR own_tiles;
  if (space.tile_index > 0) own_tiles = total_of_own_tiles(totals);
  // The first lane finds the stretch's start, and the others its end.
  SUM bound = total_in_tile(quads, gl_SubgroupID + min(gl_SubgroupInvocationID, 1u));
  if (space.tile_index > 0) bound = after_tiles(bound, own_tiles);
  scan_stretch(quads, rest, subgroupShuffle(bound, 0u), subgroupShuffle(bound, 1u), quad_sums, rest_sums);
}
