// Any update of one word, by compare-and-swap. An update that changes nothing, as most do in a search for a best,
// writes nothing.

W seen, mine;

bool try_alone(At at, Operands operands) {
  W next = next_bits(seen, operands);
  mine = seen;
  if (next != seen) seen = atomicCompSwap(words[at], seen, next);
  return seen == mine;
}

// Only one swap on a word succeeds in each round trip. So lanes that compete for one word apply their updates one
// after another in registers, and swap once for them all.
bool try_together(At at, Operands operands) {
  W first = subgroupBroadcastFirst(seen), next = first;
  for (uvec4 left = subgroupBallot(true); left != uvec4(0u);) {
    uint turn = subgroupBallotFindLSB(left);
    left &= subgroupBallot(subgroup_lane > turn);
    mine = subgroup_lane == turn ? next : mine;
    next = subgroupShuffle(next_bits(next, operands), turn);
  }
  seen = first;
  if (subgroupElect() && next != first) seen = atomicCompSwap(words[at], first, next);
  seen = subgroupBroadcastFirst(seen);
  return seen == first;
}

// Gives the old bits.
W update(At at, Operands operands) {
  seen = atomicLoad(words[at]);
  bool done = false;
  // A loop would spend the driver's budget of iterations, and one lane gets through in each try.
  if (REPEATS) [[unroll]] for (uint i = 0u; i < SUBGROUP_SIZE; i++) if (!done) done = try_alone(at, operands);
  // On such a driver a workgroup is one thread, so in shared memory those tries are enough.
  if (!REPEATS || !IS_SHARED && !done) {
    for (bool is_contended = false; !done; is_contended = true) {
      if (COOPERATES && is_contended && subgroupAllEqual(unpackUint2x32(at))) done = try_together(at, operands);
      else done = try_alone(at, operands);
    }
  }
  return mine;
}
