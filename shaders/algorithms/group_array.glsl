// Groups keys whose orders lie close together, in an array with a slot for each multiple of 2^shift from the least.
#include "algorithms/totals.glsl"

// Popular keys are often neighbours, and a GPU updates one cache line at a time. A `spread` of 31 moves them to
// different lines, within each 1,024 slots; one of 0 leaves them be.
uint slot_of(uint step, uint spread) {
  return step ^ (step & spread) << 5;
}

kernel void add(atomic Totals slots[], uniform uint spread, uniform WORD least_order, uniform int shift,
                in KEY key AND_VALUE) {
  uint slot = slot_of(uint(order_of(key) - least_order >> shift), spread);
  Totals own = OWN_TOTALS;
  ADD_TOTALS(slots[slot], own);
}

bool is_used(in Totals slots[], uint at) {
  return COUNT_OF(slots[min(at, uint(slots.length()) - 1u)]) > 0u && at < slots.length();
}

#define TESTED in Totals slots[], uniform uint spread
#define PLACED uniform WORD least_order, uniform int shift, RESULTS
#define PASSES(at) is_used(slots, slot_of(at, spread))
#define PLACE(place, at, since) STORE_RESULTS(place, least_order + (WORD(at) << shift), slots[slot_of(at, spread)])
#include "algorithms/compact.glsl"
