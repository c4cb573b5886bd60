// What decides how keys are best grouped.
// Defined by the caller: what keys.glsl takes, and the struct Survey.
#include "algorithms/keys.glsl"

void note(atomic Survey survey, WORD order, WORD previous) {
  survey.inverted_least.fetch_max(~order);
  survey.greatest.fetch_max(order);
  survey.bits_set.fetch_or(order);
  survey.descends.fetch_or(uint(previous > order));
}

kernel void measure(in KEY key, in KEY keys[], atomic Survey survey) {
  note(survey, order_of(key), order_of(keys[max(space.index - 1, 0)]));
}

// Each cell draws one key from its own stretch, at a scrambled place, so that no period in the keys is followed.
kernel void draw(in KEY keys[], uniform int stretch, atomic uint drawn[WORD], atomic Survey survey) {
  uint mixed = uint(space.index) * 2654435761u;
  mixed = (mixed ^ mixed >> 15) * 2246822519u;
  int at = space.index * stretch + int(mixed >> 8) % stretch;
  note(survey, order_of(keys[at]), order_of(keys[max(at - stretch, 0)]));
  uint before = drawn[order_of(keys[at])].inc();
  if (before == 0u) survey.drawn_once.inc();
  if (before == 1u) survey.drawn_twice.inc();
  if (before == 2u) survey.drawn_thrice.inc();
}
