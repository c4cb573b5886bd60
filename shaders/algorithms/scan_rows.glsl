// Exclusive prefix sums take two passes, so that no workgroup waits for another: each tile's total, and then,
// once those totals have been scanned, each tile's own sums. This is how both passes hold their data.
// Defined by the includer: SUM, QUAD (its 4-vector), LANES and SUBGROUPS (of a tile), ROWS (quads for each cell).
// The data comes as whole quads, for wide loads, and the rest.
#include "algorithms/tile_prefix.glsl"

// Each subgroup has a stretch of its own, and takes it a row at a time.
int quad_index(int row) {
  return ((space.tile_index * SUBGROUPS + int(gl_SubgroupID)) * ROWS + row) * LANES + int(gl_SubgroupInvocationID);
}

QUAD padded(in SUM rest[]) {
  int count = rest.length();
  return QUAD(count > 0 ? rest[0] : SUM(0), count > 1 ? rest[1] : SUM(0), count > 2 ? rest[2] : SUM(0), 0);
}

void load_rows(in QUAD quads[], in SUM rest[], out QUAD rows[ROWS]) {
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    rows[row] = QUAD(0);
    if (quad_index(row) < quads.length()) rows[row] = quads[quad_index(row)];
  }
  if (space.tile_index == quads.length() / (LANES * SUBGROUPS * ROWS)) {
    QUAD last = padded(rest);
    [[unroll]] for (int row = 0; row < ROWS; row++) if (quad_index(row) == quads.length()) rows[row] = last;
  }
}

SUM tile_total(QUAD rows[ROWS]) {
  QUAD sum = QUAD(0);
  [[unroll]] for (int row = 0; row < ROWS; row++) sum += rows[row];
  return total_before(subgroupAdd(sum.x + sum.y + sum.z + sum.w), SUBGROUPS);
}

// The sums that `skips` names keep what they were.
void store_row(int row, QUAD sums, bvec4 skips, inout QUAD quad_sums[], inout SUM rest_sums[]) {
  if (quad_index(row) < quad_sums.length()) {
    quad_sums[quad_index(row)] = any(skips) ? mix(sums, quad_sums[quad_index(row)], skips) : sums;
  } else if (quad_index(row) == quad_sums.length()) {
    if (rest_sums.length() > 0 && !skips.x) rest_sums[0] = sums.x;
    if (rest_sums.length() > 1 && !skips.y) rest_sums[1] = sums.y;
    if (rest_sums.length() > 2 && !skips.z) rest_sums[2] = sums.z;
  }
}
