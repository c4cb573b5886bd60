// Groups keys whose orders lie close together, in an array with a slot for each multiple of 2^shift from the least.
#include "algorithms/totals.glsl"

kernel void add(atomic Totals slots[], uniform WORD least_order, uniform int shift, in KEY key AND_VALUE) {
  int slot = int(order_of(key) - least_order >> shift);
  Totals own = OWN_TOTALS;
  ADD_TOTALS(slots[slot], own);
}

bool is_used(in Totals slots[], uint at) {
  return COUNT_OF(slots[min(at, uint(slots.length()) - 1u)]) > 0u && at < slots.length();
}

#define TESTED in Totals slots[]
#define PLACED uniform WORD least_order, uniform int shift, RESULTS
#define PASSES(at) is_used(slots, at)
#define PLACE(place, at, since) STORE_RESULTS(place, least_order + (WORD(at) << shift), slots[at])
#include "algorithms/compact.glsl"
