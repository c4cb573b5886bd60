// One update whose result is used. In a step, each cell takes its rank among the workgroup's in shared memory;
// one claim for each element follows; and a cell's result is that claim's, moved on by its rank.

// Amounts this small cannot fill a count. Its top bit says that a cell has asked for none, and still needs a result.
const U LARGEST_RANKED = U(0xffff);
const uint ASKED = 1u << 31;

void initialize() {
  for (uint i = lane; i < SLOTS * REPLICAS; i += THREADS) counts[i] = 0u;
}

U moved(U value, U amount) {
  return SUBTRACTS ? value - amount : value + amount;
}

bool is_ranked(U amount) {
  return is_in_step && amount <= LARGEST_RANKED;
}

// Gives the rank; or the result, if this one is not ranked.
U take_rank(uint slot, U amount) {
  uint at = slot * REPLICAS + lane % REPLICAS;
  U taken;
  if (!is_ranked(amount)) {
    taken = fetch(slot, moved(U(0), amount));
  } else if (amount == U(0)) {
    taken = atomicOr(counts[at], ASKED) & ~ASKED;
  } else {
    taken = atomicAdd(counts[at], uint(amount)) & ~ASKED;
  }
  return taken;
}

U result_of(uint slot, U amount, U taken) {
  return is_ranked(amount) ? moved(bases[slot * REPLICAS + lane % REPLICAS], taken) : taken;
}

// An invocation makes all its claims before it waits for any.
void claim() {
  const uint EACH = (SLOTS + THREADS - 1u) / THREADS;
  U claimed[EACH];
  barrier();
  [[unroll]] for (uint i = 0u; i < EACH; i++) {
    uint slot = i * THREADS + lane, total = 0u, seen = 0u;
    if (slot < SLOTS) {
      [[unroll]] for (uint replica = 0u; replica < REPLICAS; replica++) {
        uint count = counts[slot * REPLICAS + replica];
        total += count & ~ASKED;
        seen |= count;
      }
    }
    if (seen != 0u) claimed[i] = fetch(slot, moved(U(0), U(total)));
  }
  [[unroll]] for (uint i = 0u; i < EACH; i++) {
    uint slot = i * THREADS + lane;
    U base = claimed[i];
    if (slot < SLOTS) {
      [[unroll]] for (uint replica = 0u; replica < REPLICAS; replica++) {
        uint at = slot * REPLICAS + replica;
        bases[at] = base;
        base = moved(base, U(counts[at] & ~ASKED));
        counts[at] = 0u;
      }
    }
  }
  barrier();
}
