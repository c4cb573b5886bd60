// Defined by the caller: ELEMENT, and the 64-bit TOTAL.
kernel void sum(in ELEMENT x, atomic TOTAL total) {
  total.fetch_add(x);
}
