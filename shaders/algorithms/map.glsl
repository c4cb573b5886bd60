// Defined by the caller: ELEMENT, RESULT, and the include "expression". The expression sees an element as an X,
// and WIDEN is X's constructor, or empty if that is ELEMENT. ASKED is RESULT's constructor if the user named the
// type, and is otherwise empty, so that a fraction is never dropped unasked.
RESULT transform(X x) {
  RESULT value = ASKED(
#include "expression"
  );
  return value;
}

kernel void map(in ELEMENT x, out RESULT y) {
  y = transform(WIDEN(x));
}
