// Defined by the caller: ELEMENT, and the include "expression".
bool passes(ELEMENT x) {
  return
#include "expression"
  ;
}

kernel void count(in ELEMENT x, atomic uint passed) {
  if (passes(x)) passed.inc();
}

kernel void mark(in ELEMENT x, out uint flag, atomic uint passed) {
  flag = uint(passes(x));
  passed.fetch_add(flag);
}

// Each place is the number of flags before it, so no two cells write one element.
kernel void gather(in ELEMENT x, in uint flag, in uint place, out ELEMENT kept[]) {
  if (flag != 0u) kept[place] = x;
}
