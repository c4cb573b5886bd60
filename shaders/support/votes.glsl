// How a tile finds out that it has split: see passes/barriers.c.
//
// A cell votes by storing the vote's number, which takes no atomic and leaves nothing to clear. A vote takes one
// barrier, so the next may be cast while this one is being counted, and they take turns at two sets of words.

shared uint some_awake[2], some_asleep[2], some_faulty[2];
uint vote = 1u;

void initialize() {
  if (lane == 0u) some_awake = some_asleep = some_faulty = uint[2](0u, 0u);
}

void before_barrier(bool is_awake) {
  if (!is_awake) some_asleep[vote & 1u] = vote;
  if (!cell_is_clean) some_faulty[vote & 1u] = vote;
}

// A split that follows a fault is most likely its consequence.
void after_barrier(bool is_awake, uint site) {
  if (some_asleep[vote & 1u] == vote) fault_unless(!is_awake || some_faulty[vote & 1u] == vote, site);
  vote++;
}

bool tile_goes_on(bool is_awake) {
  if (is_awake) some_awake[vote & 1u] = vote;
  if (!cell_is_clean) some_faulty[vote & 1u] = vote;
  barrier();
  bool goes_on = some_awake[vote & 1u] == vote;
  tile_fault_unless(some_faulty[vote & 1u] != vote);
  vote++;
  return tile_may_loop() && goes_on;
}
