// Exclusive prefix sums on a CPU, where lanes are slow to exchange values. Each cell goes through a run of RUN quads by
// itself: once for its total, and once those totals have been scanned, for its sums.
// Defined by the caller: RUN, and what scan_quads.glsl takes.
#include "algorithms/scan_quads.glsl"

// The sums in the run before each element of a quad. Both passes add in this order.
QUAD next_sums(QUAD quad, bool is_lifted, inout SUM running) {
  precise SUM total;
  precise QUAD within = sums_in_quad(is_lifted ? lifted(quad) : quad, total) + running;
  precise SUM next = running + total;
  running = next;
  return within;
}

int first_quad() {
  return space.index * RUN;
}

int end_quad(in QUAD quads[]) {
  return min(first_quad() + RUN, quads.length());
}

// The last run's is never needed, and leaves out the rest.
SUM total_of_run(in QUAD quads[], bool is_lifted) {
  SUM running = SUM(0);
  for (int at = first_quad(); at < end_quad(quads); at++) next_sums(quads[at], is_lifted, running);
  return running;
}

kernel void total_runs(in QUAD quads[], out SUM total) {
  total = total_of_run(quads, false);
  if (is_small(total)) total = lowered_or(total, total_of_run(quads, true));
}

// `bounds` has the sums at the start and the end, and the run's total. Sums beyond it, or of the other sign, are free.
QUAD finished(QUAD within, QUAD bounds) {
  return sums_between(bounds.x, bounds.y, within, bounds.z, equal(clamp(within, min(bounds.z, 0), max(bounds.z, 0)), within));
}

void scan_run(in QUAD quads[], in SUM rest[], QUAD bounds, bool is_lifted, inout QUAD quad_sums[],
              inout SUM rest_sums[]) {
  SUM running = SUM(0);
  for (int at = first_quad(); at < end_quad(quads); at++) {
    store_quad(at, finished(next_sums(quads[at], is_lifted, running), bounds), is_lifted, quad_sums);
  }
  if (space.index == space.size.x - 1) {
    store_rest(finished(next_sums(padded(rest), is_lifted, running), bounds), is_lifted, rest_sums);
  }
}

kernel void scan_runs(in QUAD quads[], in SUM rest[], in SUM totals[], in SUM starts[], out QUAD quad_sums[],
                      out SUM rest_sums[]) {
  int run = space.index;
  QUAD bounds = QUAD(run < starts.length() ? starts[run] : SUM(0), UNKNOWN, UNKNOWN, 0);
  if (run + 1 < starts.length()) bounds.yz = QUAD(starts[run + 1], totals[run], 0, 0).xy;
  scan_run(quads, rest, bounds, false, quad_sums, rest_sums);
  if (is_small(bounds.x)) scan_run(quads, rest, lifted(bounds), true, quad_sums, rest_sums);
}
