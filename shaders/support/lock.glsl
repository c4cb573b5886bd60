// Any update of a value too large for one atomic, under a lock. W is an array of its words. The work stands inside
// the attempt, because a lane that waited outside it would keep its subgroup from ever reaching the unlock.

const uint COUNT = W_size / uint_size, STRIDE = IS_SHARED ? 1u : uint_size;

At lock_for(At at) {
  uint hash = uint(at / STRIDE) * 2654435761u;
  if (IS_SHARED) return hash >> 32u - SHARED_LOCKS_LOG2;
  else return first_lock + (hash >> 32u - LOCKS_LOG2) * uint_size;
}

void fence() {
  if (IS_SHARED) groupMemoryBarrier();
  else memoryBarrier();
}

// Lanes that want the same element take the lock once, and apply their updates in turn. Gives this lane's old value.
W take_turns(inout W value, Operands operands) {
  W mine;
  [[unroll]] for (uint i = 0u; i < COUNT; i++) value[i] = subgroupBroadcastFirst(value[i]);
  for (uvec4 left = subgroupBallot(true); left != uvec4(0u);) {
    uint turn = subgroupBallotFindLSB(left);
    left &= subgroupBallot(subgroup_lane > turn);
    W next = next_bits(value, operands);
    [[unroll]] for (uint i = 0u; i < COUNT; i++) {
      mine[i] = subgroup_lane == turn ? value[i] : mine[i];
      value[i] = subgroupShuffle(next[i], turn);
    }
  }
  return mine;
}

// Gives the old value.
W update(At at, Operands operands) {
  At lock = lock_for(at);
  W mine;
  bool done = false;
  for (uint tries = 0u; !done && tries < 1u << 24; tries++) {
    bool together = COOPERATES && subgroupAllEqual(unpackUint2x32(at));
    bool leads = !COOPERATES || subgroupElect() || !together;
    done = leads && atomicCompSwap(locks[lock], 0u, 1u) == 0u;
    if (COOPERATES) done = subgroupAny(done) && together || done;
    if (done) {
      fence();
      W value;
      [[unroll]] for (uint i = 0u; i < COUNT; i++) value[i] = atomicLoad(words[at + i * STRIDE]);
      if (COOPERATES && together) {
        mine = take_turns(value, operands);
      } else {
        mine = value;
        value = next_bits(value, operands);
      }
      if (leads) {
        [[unroll]] for (uint i = 0u; i < COUNT; i++) atomicStore(words[at + i * STRIDE], value[i]);
        fence();
        atomicExchange(locks[lock], 0u);
      }
    }
    // Another thread holds the lock. Spend time, rather than the driver's budget of iterations.
    if (HAS_BUDGET && !IS_SHARED && !subgroupAny(done)) [[unroll]] for (int i = 0; i < 32; i++) atomicOr(locks[lock], 0u);
  }
  fault_unless(done, SITE);
  return mine;
}
