// Groups sorted keys. A cell totals a run as far as the end of the STRETCH in which it starts. The rest comes from a
// cell for each later stretch, and waits in the slot of the starting one, which only one run can leave.
#include "algorithms/totals.glsl"

bool ends_run(in KEY keys[], uint at) {
  uint last = uint(keys.length()) - 1u;
  return order_of(keys[min(at, last)]) != order_of(keys[min(at + 1u, last)]) || at == last;
}

uint start_of_run(in KEY keys[], uint at) {
  WORD order = order_of(keys[at]);
  uint start = 0u;
  for (int bit = findMSB(at); bit >= 0; bit--) {
    uint next = min(start + (1u << bit), at);
    start = order_of(keys[next - 1u]) < order ? next : start;
  }
  return start;
}

#ifdef VALUE
Totals totals_between(in VALUE values[], uint first, uint last) {
  Totals totals = totals_of(values[first]);
  for (uint at = first + 1u; at <= last; at++) totals = joined(totals, totals_of(values[at]));
  return totals;
}

Totals totals_of_run(in VALUE values[], in Totals rests[], uint start, uint last) {
  Totals totals = totals_between(values, start, min(last, start | STRETCH - 1u));
  return last > (start | STRETCH - 1u) ? joined(totals, rests[start / STRETCH]) : totals;
}

#define PLACED in VALUE values[], in Totals rests[], RESULTS
#define TOTALS_OF_RUN(start, last) totals_of_run(values, rests, start, last)
#else
#define PLACED RESULTS
#define TOTALS_OF_RUN(start, last) last - start + 1u
#endif

#define TESTED in KEY keys[]
#define PASSES(at) ends_run(keys, at)
#define PLACE(place, at, since)                                   \
  uint start = since == UNKNOWN ? start_of_run(keys, at) : since; \
  STORE_RESULTS(place, order_of(keys[at]), TOTALS_OF_RUN(start, at))
#include "algorithms/compact.glsl"

#ifdef VALUE
kernel void add_rests(in KEY keys[], in VALUE values[], atomic Totals rests[]) {
  uint first = uint(space.index + 1) * STRETCH, last = first;
  if (ends_run(keys, first - 1u)) return;
  for (uint step = STRETCH / 2u; step > 0u; step /= 2u) {
    last += last + step < keys.length() && order_of(keys[last + step]) == order_of(keys[first]) ? step : 0u;
  }
  uint slot = start_of_run(keys, first) / STRETCH;
  Totals totals = totals_between(values, first, last);
  ADD_TOTALS(rests[slot], totals);
}
#endif
