// How a tile finds out that it has split: see passes/barriers.c.

const uint SOME_AWAKE = 1u, SOME_ASLEEP = 2u, SOME_FAULTY = 4u;

// A vote takes one barrier, so each is cast in the next of three words, while the last is cleared.
shared uint votes[3];
uint ballot;

void initialize() {
  if (lane == 0u) votes = uint[3](0u, 0u, 0u);
}

void cast_vote(uint bits) {
  bits |= cell_is_clean ? 0u : SOME_FAULTY;
  if (bits != 0u) atomicOr(votes[ballot], bits);
}

uint count_votes() {
  uint bits = votes[ballot];
  if (lane == 0u) votes[ballot == 0u ? 2u : ballot - 1u] = 0u;
  ballot = ballot == 2u ? 0u : ballot + 1u;
  return bits;
}

void before_barrier(bool is_awake) {
  cast_vote(is_awake ? 0u : SOME_ASLEEP);
}

// A split that follows a fault is most likely its consequence.
void after_barrier(bool is_awake, uint site) {
  fault_unless(count_votes() != SOME_ASLEEP || !is_awake, site);
}

bool tile_goes_on(bool is_awake) {
  cast_vote(is_awake ? SOME_AWAKE : 0u);
  barrier();
  uint bits = count_votes();
  tile_fault_unless((bits & SOME_FAULTY) == 0u);
  return tile_may_loop() && (bits & SOME_AWAKE) != 0u;
}
