// The first keys to come keep the slots. Hot keys come early, so they are the ones that get them.

const K EMPTY = ~K(0);

shared K keys[SLOTS];

void initialize() {
  for (uint i = lane; i < SLOTS; i += THREADS) keys[i] = EMPTY;
}

// A key may have either slot of a pair. This is the first.
uint pair_of(K key) {
  uint hash = (uint(key) ^ uint(uint64_t(key) >> 32) * 0x85ebca6bu) * 2654435761u;
  return uint(uint64_t(hash) * (SLOTS / 2u) >> 32) * 2u;
}

// A key never moves, so a stale load at worst shows an empty slot. A wide one must not be seen half written.
K key_in(uint slot) {
  if (K_size == 8u) return atomicLoad(keys[slot]);
  else return keys[slot];
}

bool claims(uint slot, K key) {
  K holder = atomicCompSwap(keys[slot], EMPTY, key);
  return holder == EMPTY || holder == key;
}

// An update of a map makes its key, even if it adds nothing.
void make_keys() {
  for (uint i = lane; i < SLOTS; i += THREADS) if (keys[i] != EMPTY) make_key(keys[i]);
}
