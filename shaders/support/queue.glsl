// Pushing to a queue, whose items begin at `start`.

uint dropped;
bool is_known_full;

uint excess(uint first, uint wanted) {
  return first + wanted > uint(slots) ? min(wanted, first + wanted - uint(slots)) : 0u;
}

// Returns the first of `wanted` slots. Those past the capacity are given back, which never takes the count below the
// capacity, and leaves it exact when the dispatch ends.
uint try_claim(uint wanted) {
  uint64_t header = start - QueueHeader_size;
  uint first = uint(slots);
  if (!is_known_full) {
    first = atomicAdd(QueueHeader_at[header].count, wanted);
    is_known_full = first + wanted > uint(slots);
    if (is_known_full) atomicAdd(QueueHeader_at[header].count, 0u - excess(first, wanted));
  }
  return first;
}

// The same, but those past the capacity are a fault.
uint claim(uint wanted) {
  uint first = try_claim(wanted);
  dropped += excess(first, wanted);
  return first;
}

void put(uint slot, T item) {
  if (slot < uint(slots)) items[start + uint64_t(slot) * T_size] = item;
}

// These two take a slot from try_claim.
bool try_push_at(uint slot, T item) {
  put(slot, item);
  return slot < uint(slots);
}

void push_at(uint slot, T item) {
  put(slot, item);
  dropped += excess(slot, 1u);
}

void report_dropped() {
  if (dropped != 0u && report(SITE, 0, slots)) {
    if (atomicAdd(FaultRecord_at[head.fault_record].dropped_low, dropped) > ~dropped) {
      atomicAdd(FaultRecord_at[head.fault_record].dropped_high, 1u);
    }
  }
}
