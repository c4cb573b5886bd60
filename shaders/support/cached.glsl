// One strand's way through a cache.

void take(K key, A value) {
  uint slot = pair_of(key);
  K first = key_in(slot), second = key_in(slot + 1u);
  bool is_held = (first == key || second == key) && key != EMPTY;
  uint held = first == key ? slot : slot + 1u;
  // A hit then has code of its own, after one branch.
  if (IS_QUICK && is_held) {
    gather(held, value);
  } else {
    // The second slot is taken only once the first is.
    if (!is_held && second == EMPTY && key != EMPTY) {
      held = claims(slot, key) ? slot : slot + 1u;
      is_held = held == slot || claims(held, key);
      if (NOTES_CLAIMS && is_held) note_claim();
    }
    if (is_held) gather(held, value);
    else pass(key, value);
  }
}
