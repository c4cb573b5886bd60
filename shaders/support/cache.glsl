// The first keys to come keep the slots. Hot keys come early, so they are the ones that get them.

const K EMPTY = ~K(0);

shared K keys[SLOTS];

void initialize() {
  for (uint i = lane; i < SLOTS; i += THREADS) keys[i] = EMPTY;
}

// A subgroup that hardly hits in one window of rows does without the cache for the next several.
const uint WINDOW_ROWS = max(32u / WIDTH, 1u), RESTING_WINDOWS = 8u;
const int MISSES_FOR_A_HIT = 128;
bool is_paying = true, has_hit;
int misses;
uint rows;

void end_row() {
  rows++;
  if (rows % WINDOW_ROWS == 0u) {
    int total = subgroupAdd((has_hit ? MISSES_FOR_A_HIT : 0) - misses);
    is_paying = is_paying ? total >= 0 : rows % (WINDOW_ROWS * RESTING_WINDOWS) == 0u;
    has_hit = false;
    misses = 0;
  }
}

bool claims(uint slot, K key) {
  K holder = atomicLoad(keys[slot]);
  if (holder == EMPTY) holder = atomicCompSwap(keys[slot], EMPTY, key);
  return holder == EMPTY || holder == key;
}

uint home_of(K key) {
  uint hash = (uint(key) ^ uint(uint64_t(key) >> 32) * 0x85ebca6bu) * 2654435761u;
  return uint(uint64_t(hash) * SLOTS >> 32);
}

bool is_at_home(K key) {
  bool is_there = is_paying && atomicLoad(keys[home_of(key)]) == key;
  has_hit = has_hit || is_there;
  return is_there && key != EMPTY;
}

// For a key that is not at home. Gives -1 if it has no slot.
int look_further(K key) {
  uint home = home_of(key);
  int found = -1;
  if (is_paying && key != EMPTY) found = claims(home, key) ? int(home) : claims(home ^ 1u, key) ? int(home ^ 1u) : -1;
  misses += found < 0 ? 1 : 0;
  has_hit = has_hit || found >= 0;
  return found;
}

K key_in(uint slot) {
  return keys[slot];
}

// An update of a map makes its key, even if it adds nothing.
void make_keys() {
  for (uint i = lane; i < SLOTS; i += THREADS) if (keys[i] != EMPTY) make_key(keys[i]);
}
