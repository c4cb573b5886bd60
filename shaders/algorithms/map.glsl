// Defined by the caller: ELEMENT, RESULT, and the include "expression". ASKED is RESULT's constructor if the user
// named the type, and is otherwise empty, so that a fraction is never dropped unasked. Arithmetic widens an 8- or
// 16-bit integer to VALUE, and NARROW brings it back.
RESULT transform(ELEMENT x) {
  VALUE value = ASKED(
#include "expression"
  );
  return NARROW(value);
}

kernel void map(in ELEMENT x, out RESULT y) {
  y = transform(x);
}
