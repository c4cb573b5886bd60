// Groups keys of which few are distinct, in a map.
#include "algorithms/totals.glsl"

// Evenly spaced keys, as floats often are, can crowd a few slots of the cache in which a map's updates combine. So the
// map's keys are mixed orders. Mixing by INVERSE undoes mixing by FACTOR.
const WORD FACTOR = WORD(0x9e3779b97f4a7c15ul), INVERSE = WORD(0xf1de83e19937733dul);

WORD mixed(WORD word, WORD factor) {
  word = (word ^ word >> WORD_BITS / 2) * factor;
  return word ^ word >> WORD_BITS / 2;
}

kernel void add(atomic Totals groups[WORD], in KEY key AND_VALUE) {
  WORD name = mixed(order_of(key), FACTOR);
  Totals own = OWN_TOTALS;
  ADD_TOTALS(groups[name], own);
}

kernel void unmix(inout WORD name) {
  name = mixed(name, INVERSE);
}

kernel void finish(in WORD order, in Totals groups[WORD], RESULTS) {
  STORE_RESULTS(space.index, order, groups[mixed(order, FACTOR)]);
}
