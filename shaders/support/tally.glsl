// As rank.glsl, where all cells add one constant to one element. A cell only notes that it has asked. Each subgroup
// then ranks its cells by ballots, which takes one update of shared memory for a whole step.

uint asked, ranks[STEP_CELLS];
U first;

void initialize() {
  if (lane == 0u) counts[0] = 0u;
}

U times(uint count) {
  return U(count) * (SUBTRACTS ? -AMOUNT : AMOUNT);
}

U take_rank(uint slot, U amount) {
  U taken;
  if (is_in_step) asked |= 1u << cell_of_step;
  else taken = fetch(0u, times(1u));
  return taken;
}

U result_of(uint slot, U amount, U taken) {
  return is_in_step ? first + times(ranks[cell_of_step]) : taken;
}

void claim() {
  uint own = 0u, earlier = 0u;
  [[unroll]] for (uint i = 0u; i < STEP_CELLS; i++) {
    uvec4 asking = subgroupBallot((asked >> i & 1u) != 0u);
    ranks[i] = own + subgroupBallotExclusiveBitCount(asking);
    own += subgroupBallotBitCount(asking);
  }
  asked = 0u;
  if (subgroupElect()) earlier = atomicAdd(counts[0], own);
  barrier();
  if (lane == 0u && counts[0] != 0u) {
    bases[0] = fetch(0u, times(counts[0]));
    counts[0] = 0u;
  }
  barrier();
  first = bases[0] + times(subgroupBroadcastFirst(earlier));
}
