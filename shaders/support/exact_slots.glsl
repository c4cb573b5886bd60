// Where a workgroup gathers an exact sum: all the slots' first words, then all their second ones, and so on.

const uint PLANE = SLOTS * REPLICAS;

void initialize() {
  for (uint i = lane; i < PLANE * WORDS; i += THREADS) words[i] = 0;
}

void take(uint slot, Scaled term) {
  add(slot * REPLICAS + lane % REPLICAS, term);
}

void merge() {
  for (uint i = lane; i < MERGED * WORDS; i += THREADS) {
    uint slot = i % MERGED, word = i / MERGED;
    bool has_flags = word == WORDS - 1u;
    int64_t total = 0;
    [[unroll]] for (uint replica = 0u; replica < REPLICAS; replica++) {
      int own = words[word * PLANE + slot * REPLICAS + (lane + replica) % REPLICAS];
      total = has_flags ? total | own : total + own;
    }
    if (total != 0) pass(key_in(slot), Scaled(total, has_flags ? -1 : int(32u * word)));
  }
}
