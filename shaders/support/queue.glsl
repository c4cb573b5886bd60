// Pushing to a queue, whose items begin at `start`.

uint dropped;

// Returns the first of `wanted` slots. Those past the capacity are given back, which never takes the count below the
// capacity, and leaves it exact when the dispatch ends.
uint claim(uint wanted) {
  uint64_t header = start - QueueHeader_size;
  uint first = atomicAdd(QueueHeader_at[header].count, wanted);
  if (first + wanted > uint(slots)) {
    uint excess = min(wanted, first + wanted - uint(slots));
    atomicAdd(QueueHeader_at[header].count, 0u - excess);
    dropped += excess;
  }
  return first;
}

void put(uint slot, T item) {
  if (slot < uint(slots)) items[start + uint64_t(slot) * T_size] = item;
}

void push(T item) {
  put(claim(1u), item);
}

void report_dropped() {
  if (dropped != 0u && report(SITE, 0, slots)) {
    if (atomicAdd(FaultRecord_at[head.fault_record].dropped_low, dropped) > ~dropped) {
      atomicAdd(FaultRecord_at[head.fault_record].dropped_high, 1u);
    }
  }
}
