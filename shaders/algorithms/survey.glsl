// What decides how keys are best grouped.
// Defined by the caller: what keys.glsl takes, and the struct Extent.
#include "algorithms/keys.glsl"

kernel void measure(in KEY key, in KEY keys[], atomic Extent extent) {
  WORD order = order_of(key);
  extent.inverted_least.fetch_max(~order);
  extent.greatest.fetch_max(order);
  extent.bits_set.fetch_or(order);
  extent.descends.fetch_or(uint(order_of(keys[max(space.index - 1, 0)]) > order));
}

// Each cell draws one key from its own stretch, at a scrambled place, so that no period in the keys is followed.
// `repeats[i]` counts the keys that are drawn more than i times.
kernel void draw(in KEY keys[], uniform uint stretch, atomic uint drawn[WORD], atomic uint repeats[]) {
  uint mixed = uint(space.index) * 2654435761u;
  mixed = (mixed ^ mixed >> 15) * 2246822519u;
  uint before = drawn[order_of(keys[uint(space.index) * stretch + (mixed >> 8) % stretch])].inc();
  if (before < repeats.length()) repeats[before].inc();
}
