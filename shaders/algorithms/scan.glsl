// Exclusive prefix sums in two passes, so that no workgroup waits for another: each tile's total, and then,
// once those totals have been scanned, each tile's own sums.
// Defined by the caller: SUM, QUAD (its 4-vector), LANES and SUBGROUPS (of a tile), ROWS (quads for each cell).
// The data comes as whole quads, for wide loads, and the rest.
#include "tile_prefix.glsl"

// Each subgroup has a stretch of its own, and takes it a row at a time.
int quad_index(int row) {
  return ((space.tile_index * SUBGROUPS + int(gl_SubgroupID)) * ROWS + row) * LANES + int(gl_SubgroupInvocationID);
}

QUAD padded(in SUM rest[]) {
  QUAD quad = QUAD(0);
  [[unroll]] for (int i = 0; i < 3; i++) if (i < rest.length()) quad[i] = rest[i];
  return quad;
}

void load_rows(in QUAD quads[], in SUM rest[], out QUAD rows[ROWS]) {
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    if (quad_index(row) < quads.length()) rows[row] = quads[quad_index(row)];
  }
  if (space.tile_index == quads.length() / (LANES * SUBGROUPS * ROWS)) {
    QUAD last = padded(rest);
    [[unroll]] for (int row = 0; row < ROWS; row++) if (quad_index(row) == quads.length()) rows[row] = last;
  }
}

kernel tile(LANES * SUBGROUPS) void total_tiles(in QUAD quads[], in SUM rest[], out SUM totals[]) {
  QUAD rows[ROWS], sum = QUAD(0);
  load_rows(quads, rest, rows);
  [[unroll]] for (int row = 0; row < ROWS; row++) sum += rows[row];
  SUM total = total_before(subgroupAdd(sum.x + sum.y + sum.z + sum.w), SUBGROUPS);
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
  [[unroll]] for (int row = 0; row < ROWS; row++) {
    QUAD sums = rows[row] + start;
    if (quad_index(row) < quad_sums.length()) {
      quad_sums[quad_index(row)] = sums;
    } else if (quad_index(row) == quad_sums.length()) {
      [[unroll]] for (int i = 0; i < 3; i++) if (i < rest_sums.length()) rest_sums[i] = sums[i];
    }
  }
}
