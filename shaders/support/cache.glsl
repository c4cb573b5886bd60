// The first keys to come keep the slots. Hot keys come early, so they are the ones that get them.

const K EMPTY = ~K(0);

shared K keys[SLOTS];

void initialize() {
  for (uint i = lane; i < SLOTS; i += THREADS) keys[i] = EMPTY;
}

// A subgroup that hardly hits in one window of rows does without the cache for the next several.
const uint WINDOW_ROWS = max(32u / WIDTH, 1u), RESTING_WINDOWS = 8u;
const int MISSES_FOR_A_HIT = 127;
bool is_paying = true;
int balance;
uint rows;

void end_row() {
  rows++;
  if (rows % WINDOW_ROWS == 0u) {
    int total = subgroupAdd(balance);
    is_paying = is_paying ? total >= 0 : rows % (WINDOW_ROWS * RESTING_WINDOWS) == 0u;
    balance = 0;
  }
}

bool claims(uint slot, K key) {
  K holder = atomicLoad(keys[slot]);
  if (holder == EMPTY) holder = atomicCompSwap(keys[slot], EMPTY, key);
  return holder == EMPTY || holder == key;
}

int look_up(K key) {
  uint hash = (uint(key) ^ uint(uint64_t(key) >> 32) * 0x85ebca6bu) * 2654435761u;
  uint slot = uint(uint64_t(hash) * SLOTS >> 32);
  int found = int(slot);
  if (!claims(slot, key)) found = claims(slot ^ 1u, key) ? int(slot ^ 1u) : -1;
  balance += found >= 0 ? MISSES_FOR_A_HIT : -1;
  return found;
}

// The strands of one element mostly come one after another.
K last_key = EMPTY;
int last_slot = -1;

// -1 if the key has none.
int slot_for(K key) {
  if (STRANDS == 1u || key != last_key) {
    last_slot = -1;
    if (is_paying && key != EMPTY) last_slot = look_up(key);
  }
  last_key = key;
  return last_slot;
}

K key_in(uint slot) {
  return keys[slot];
}

// An update of a map makes its key, even if it adds nothing.
void make_keys() {
  for (uint i = lane; i < SLOTS; i += THREADS) if (keys[i] != EMPTY) make_key(keys[i]);
}
