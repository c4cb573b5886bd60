#include "algorithms/scan_rows.glsl"

kernel tile(LANES * SUBGROUPS) void total_tiles(in QUAD quads[], in SUM rest[], out SUM totals[]) {
  QUAD rows[ROWS];
  load_rows(quads, rest, rows);
  SUM total = tile_total(rows);
  if (space.cell_index == 0) totals[space.tile_index] = total;
}

kernel tile(LANES * SUBGROUPS) void scan_tiles(in QUAD quads[], in SUM rest[], in SUM starts[],
                                               out QUAD quad_sums[], out SUM rest_sums[]) {
  QUAD rows[ROWS];
  load_rows(quads, rest, rows);
  SUM start = space.tile_index < starts.length() ? starts[space.tile_index] : SUM(0), running = SUM(0);
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    QUAD quad = rows[row], within = QUAD(0, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
    SUM own = within.w + quad.w, before = running + subgroupExclusiveAdd(own);
    rows[row] = within + before;
    running = subgroupShuffle(before + own, LANES - 1);
  }
  start += total_before(running, gl_SubgroupID);
  [[unroll]] for (int row = 0; row < ROWS; row++) store_row(row, rows[row] + start, bvec4(false), quad_sums, rest_sums);
}
