// How a scan's kernels hold their data: as whole quads, for wide loads, and the rest.
// Defined by the caller: SUM, its 4-vector QUAD, and for floats what keys.glsl takes.
#if defined(INFINITY)
#include "algorithms/scan_floats.glsl"
#else
#include "algorithms/scan_integers.glsl"
#endif

// The quad after the whole ones.
QUAD padded(in SUM rest[]) {
  int count = rest.length();
  return QUAD(count > 0 ? rest[0] : SUM(0), count > 1 ? rest[1] : SUM(0), count > 2 ? rest[2] : SUM(0), 0);
}

// Gives the sums before each element, and sets the total.
QUAD sums_in_quad(QUAD quad, out SUM total) {
  precise QUAD within = QUAD(0, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
  precise SUM all = within.w + quad.w;
  total = all;
  return within;
}

// A total that was done again, lifted, unless that has overflowed.
SUM lowered_or(SUM total, SUM again) {
  return overflows(QUAD(again)).x ? total : lowered(QUAD(again)).x;
}

// Lifted sums replace those that were stored before, unless they have overflowed.
void store_quad(uint at, QUAD sums, bool is_lifted, inout QUAD quad_sums[]) {
  if (at < quad_sums.length()) quad_sums[at] = is_lifted ? mix(lowered(sums), quad_sums[at], overflows(sums)) : sums;
}

void store_rest(QUAD sums, bool is_lifted, inout SUM rest_sums[]) {
  bvec4 skips = is_lifted ? overflows(sums) : bvec4(false);
  QUAD stored = is_lifted ? lowered(sums) : sums;
  if (rest_sums.length() > 0 && !skips.x) rest_sums[0] = stored.x;
  if (rest_sums.length() > 1 && !skips.y) rest_sums[1] = stored.y;
  if (rest_sums.length() > 2 && !skips.z) rest_sums[2] = stored.z;
}

// The sums of a stretch, given those `within` it and their `total`, and the sums at its start and end. The end was
// added up in another order, so those that `holds` names are held to it.
QUAD sums_between(SUM start, SUM end, QUAD within, SUM total, bvec4 holds) {
  precise QUAD sums = within + start;
  if (!IS_ROUNDED) return sums;
  QUAD held = mix(clamp(sums, min(start, end), max(start, end)), QUAD(end), equal(within, QUAD(total)));
  return any(overflows(QUAD(start, end, total, 0))) ? sums : mix(sums, held, holds);
}
