// Whether runs and caches pay. A subgroup that they saved hardly any updates in one window of steps runs the next
// several without them. They cost time in each turn in which some lane misses, however few lanes take it; and one hit
// can be worth several such turns, since a hot element takes its updates one by one.

const int TURNS_FOR_A_HIT = 4;
const uint RESTING_WINDOWS = 16u;

bool is_paying = true;
int updates, misses;
uint steps;

void note_update() {
  updates++;
}

void note_miss() {
  misses++;
}

bool step_combines() {
  if (steps % WINDOW_STEPS == 0u) {
    int hits = subgroupAdd(updates - misses), turns = subgroupMax(misses);
    is_paying = is_paying ? hits * TURNS_FOR_A_HIT >= turns : steps % (WINDOW_STEPS * RESTING_WINDOWS) == 0u;
    updates = misses = 0;
  }
  steps++;
  return is_paying;
}
