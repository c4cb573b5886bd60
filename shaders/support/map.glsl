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

bool is_full_now() {
  return MapHeader_at[start].capacity == 0u || atomicLoad(MapMiddle_at[key_address(uint(slots))].has_room) == 0u;
}

// Every new key would queue up at the map's count. So a workgroup that COUNTS_TOGETHER adds a batch at a time, if the
// map is large enough to hold the keys that go uncounted meanwhile.
shared uint new_keys, newest_slot, shows_full;

uint batch() {
  return slots >= 1 << 18 ? 32u : 1u;
}

void initialize() {
  if (lane == 0u) {
    new_keys = 0u;
    shows_full = uint(is_full_now());
  }
}

// Gives whether they fit. The count rises only after a key is in. So once the map shows as full, every key is there to
// be found.
bool count_keys(uint added) {
  uint before = atomicAdd(MapHeader_at[start].count, added), capacity = MapHeader_at[start].capacity;
  if (before + added >= capacity) {
    if (before < capacity) atomicExchange(MapMiddle_at[key_address(uint(slots))].has_room, 0u);
    if (COUNTS_TOGETHER) atomicStore(shows_full, 1u);
  }
  return before + added <= capacity;
}

bool count_key(uint slot) {
  bool is_due = true;
  if (COUNTS_TOGETHER) {
    atomicStore(newest_slot, slot);
    is_due = (atomicAdd(new_keys, 1u) + 1u & batch() - 1u) == 0u;
  }
  return !is_due || count_keys(COUNTS_TOGETHER ? batch() : 1u);
}

void count_the_rest() {
  barrier();
  uint rest = new_keys & batch() - 1u;
  if (lane == 0u && rest != 0u) {
    K newest = K(newest_slot == uint(slots) ? EMPTY : key_in(newest_slot));
    fault_in_full_unless(count_keys(rest), LATE_SITE, int64_t(newest), int(MapHeader_at[start].capacity));
  }
}

// From this slot on, for a key that was not found before it.
int make_key(K key, uint slot, uint site) {
  W wanted = held_for(key), held;
  uint capacity = MapHeader_at[start].capacity;
  bool is_full;
  if (COUNTS_TOGETHER) is_full = atomicLoad(shows_full) != 0u;
  else is_full = is_full_now();
  for (int probes = 1; probes <= slots; probes++) {
    held = atomicCompSwap(W_at[key_address(slot)], EMPTY, is_full ? EMPTY : wanted);
    if (held == wanted || held == EMPTY) break;
    // Keys that raced into a nearly full map can crowd the table. Do not search it all.
    if ((probes & 63) == 0 && atomicLoad(MapHeader_at[start].count) > capacity) break;
    slot = after(slot);
  }
  bool is_new = held == EMPTY && !is_full, overflows = is_new && !count_key(slot);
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
