// One strand's way through a cache.

void take(K key, A value) {
  int slot = int(home_of(key));
  bool is_hit = is_at_home(key);
  if (IS_QUICK && is_hit) {
    gather(slot, value);
  } else {
    if (!is_hit) slot = look_further(key);
    if (slot >= 0) gather(slot, value);
    else pass(key, value);
  }
}
