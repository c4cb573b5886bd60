// How a long loop learns of enki.cancel: see passes/polls.c. With IS_TILE, all of a tile must learn of it in the same
// turn, or it could split at a later barrier.

// What may still run before the next look. It stays 0 once the dispatch is stopped.
int fuel = int(POLL_WEIGHT);

shared bool verdict;

// A tile with no shared memory left takes its turn at a word of the dispatch's record.
bool share_through_record(bool is_stopped) {
  uint64_t record = head.fault_record;
  bool holds = false;
  for (uint tries = 0u; lane == 0u && is_stopped && !holds && tries < 1u << 14; tries++)
    holds = atomicCompSwap(FaultRecord_at[record].leaving_tile, 0u, group + 1u) == 0u;
  barrier();
  bool is_leaving = atomicLoad(FaultRecord_at[record].leaving_tile) == group + 1u;
  barrier();
  if (holds) atomicExchange(FaultRecord_at[record].leaving_tile, 0u);
  return is_leaving;
}

// What the tile's first lane has seen.
bool share(bool is_stopped) {
  if (!IS_TILE) {
    return is_stopped;
  } else if (!HAS_SPARE_SHARED) {
    return share_through_record(is_stopped);
  } else {
    if (lane == 0u) verdict = is_stopped;
    barrier();
    bool seen = verdict;
    barrier();
    return seen;
  }
}

// A CPU starts its cells a few at a time, so it cannot afford to let each spend its fuel.
void start() {
  if (IS_CPU || HAS_BUDGET) fuel = share(FaultRecord_at[head.fault_record].is_stopped != 0u) ? 0 : fuel;
}

bool has_fuel() {
  return fuel > 0;
}

bool refuel() {
  bool is_stopped = false;
  if (!IS_TILE || lane == 0u) is_stopped = atomicLoad(FaultRecord_at[head.fault_record].is_stopped) != 0u;
  fuel = share(is_stopped) ? 0 : int(POLL_WEIGHT);
  return has_fuel();
}

// A driver with a budget of iterations soon ends the loops that have started.
bool may_go_on(int turn_weight) {
  if (HAS_BUDGET) {
    return has_fuel();
  } else {
    fuel -= turn_weight;
    return has_fuel() || refuel();
  }
}
