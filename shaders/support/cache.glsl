// The first index to hash to a slot keeps it. Hot indices come early, so they are the ones that get slots.

shared uint keys[1u << SLOTS_LOG2]; // one more than the index, or 0

void initialize() {
  for (uint i = lane; i < 1u << SLOTS_LOG2; i += THREADS) keys[i] = 0u;
}

// -1 if another index has it.
int slot_for(int element) {
  uint slot = uint(element) * 2654435761u >> 32u - SLOTS_LOG2, key = uint(element) + 1u;
  uint holder = atomicLoad(keys[slot]);
  if (holder == 0u) holder = atomicCompSwap(keys[slot], 0u, key);
  return holder == 0u || holder == key ? int(slot) : -1;
}

uint index_in(uint slot) {
  return keys[slot] - 1u;
}
