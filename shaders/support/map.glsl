// A lock-free hash map with linear probing, from keys K, with bits W, to values T. src/runtime/map.h describes its
// memory.

const W EMPTY = ~W(0);

uint64_t key_address(uint slot) {
  return start + uint64_t(slot) * W_size + MapHeader_size;
}

uint64_t value_address(int slot) {
  return key_address(uint(slots)) + uint64_t(uint(slot)) * T_size + MapMiddle_size;
}

// Where probing starts.
uint home_of(K key) {
  uvec2 halves = unpackUint2x32(uint64_t(W(key)));
  uint hash = scramble(halves.x ^ scramble(halves.y));
  return W(key) == EMPTY ? uint(slots) : hash & uint(slots - 1);
}

// What a slot holds for this key.
W held_for(K key) {
  return W(key) == EMPTY ? W(0) : W(key);
}

uint after(uint slot) {
  return slot + 1u & uint(slots - 1);
}

W key_in(uint slot) {
  if (IS_ATOMIC) return atomicLoad(W_at[key_address(slot)]);
  else return settled_keys[key_address(slot)];
}

// A missing key gives the slot that holds the initial value. A first probe that settles it spends none of a
// driver's budget of iterations.
int find(K key) {
  uint slot = home_of(key);
  W wanted = held_for(key), held = key_in(slot);
  if (held != wanted && held != EMPTY) {
    for (int left = slots - 1; left > 0 && held != wanted && held != EMPTY; left--) {
      slot = after(slot);
      held = key_in(slot);
    }
  }
  return held == wanted ? int(slot) : slots + 1;
}

// From this slot on, for a key that was not found before it.
int make_key(K key, uint slot, uint site) {
  W wanted = held_for(key), held;
  // The count rises only after a key is in. So once the map shows as full, every key is there to be found.
  uint64_t middle = key_address(uint(slots));
  uint capacity = MapHeader_at[start].capacity;
  bool is_full = capacity == 0u || atomicLoad(MapMiddle_at[middle].has_room) == 0u;
  for (int probes = 1; probes <= slots; probes++) {
    held = atomicCompSwap(W_at[key_address(slot)], EMPTY, is_full ? EMPTY : wanted);
    if (held == wanted || held == EMPTY) break;
    // Keys that raced into a nearly full map can crowd the table. Do not search it all.
    if ((probes & 63) == 0 && atomicLoad(MapHeader_at[start].count) > capacity) break;
    slot = after(slot);
  }
  bool is_new = held == EMPTY && !is_full, overflows = false;
  if (is_new) {
    uint count = atomicAdd(MapHeader_at[start].count, 1u) + 1u;
    if (count == capacity) atomicExchange(MapMiddle_at[middle].has_room, 0u);
    overflows = count > capacity;
  }
  int found = is_new || held == wanted ? int(slot) : -1;
  fault_in_full_unless(found >= 0 && !overflows, site, int64_t(key), int(capacity));
  return found;
}

// A key never moves, so an ordinary, cached load is enough to find one. If it is stale it shows an empty slot.
W glimpse(uint slot) {
  if (KEYS_TEAR) return key_in(slot);
  else return W_at[key_address(slot)];
}

// Gives -1 if the key is new and the map is full.
int insert(K key, uint site) {
  uint slot = home_of(key);
  W wanted = held_for(key), held = glimpse(slot);
  if (held != wanted && held != EMPTY) {
    for (int probes = 1; held != wanted && held != EMPTY && probes < 64; probes++) {
      slot = after(slot);
      held = glimpse(slot);
    }
  }
  return held == wanted ? int(slot) : make_key(key, slot, site);
}
