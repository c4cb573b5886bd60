// Gathers the elements that beat the one a search found, and then the first of those that equal it, each kind in the
// order of the vec. For that the indices run through the vec twice.
// Defined by the caller: what keys.glsl and compact.glsl take, FLIP, and the struct Search.
#include "algorithms/keys.glsl"

kernel void gather_all(in KEY bits, out WORD order, out int index) {
  order = order_of(bits ^ WORD(FLIP));
  index = space.index;
}

kernel void fetch(in int index, in KEY keys[], out KEY element, out int best) {
  element = keys[index];
  best = index;
}

uint element_at(in KEY keys[], uint at) {
  return at < keys.length() ? at : at - keys.length();
}

WORD order_at(in KEY keys[], uint at) {
  return order_of(keys[min(element_at(keys, at), uint(keys.length()) - 1u)] ^ WORD(FLIP));
}

bool is_gathered(in KEY keys[], uint at, WORD cutoff) {
  WORD order = order_at(keys, at);
  return at < keys.length() ? order < cutoff : order == cutoff && element_at(keys, at) < keys.length();
}

#define TESTED in KEY keys[], in Search searches[]
#define PLACED out WORD orders[], out int indices[]
#define PASSES(at) is_gathered(keys, at, WORD(searches[0].order))
#define PLACE(place, at, since) orders[place] = order_at(keys, at), indices[place] = int(element_at(keys, at))
#include "algorithms/compact.glsl"
