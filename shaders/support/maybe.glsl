// A value that may not exist yet, which gives the author's function the identity that it need not have.

A join(A first, A second) {
  if (first.exists && second.exists) first.value = merged(first.value, second.value);
  else if (second.exists) first = second;
  return first;
}

bool is_identity(A value) {
  return !value.exists;
}
