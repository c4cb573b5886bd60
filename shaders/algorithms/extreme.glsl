// Defined by the caller: ELEMENT, the WIDE type of 32 bits or more that holds it, and FETCH_EXTREME.
kernel void extreme(in ELEMENT x, atomic WIDE best) {
  best.FETCH_EXTREME(x);
}

kernel void first_equal(in ELEMENT x, uniform WIDE best, atomic int first) {
  if (x == best) first.fetch_min(space.index);
}
