// A workgroup's pushes, on their way to a queue.

shared T staged[SLOTS];
shared uint pushed, held, first;

void initialize() {
  if (lane == 0u) pushed = 0u;
}

void push(T item) {
  uint slot = atomicAdd(pushed, 1u);
  if (!CAN_OVERFLOW || slot < SLOTS) staged[slot] = item;
  else put(claim(1u), item);
}

// A barrier stands before and after this.
void reserve() {
  if (lane == 0u) {
    uint count = min(pushed, SLOTS);
    pushed = 0u;
    held = count;
    first = count > 0u ? claim(count) : 0u;
  }
}

void flush() {
  uint count = held, base = first;
  for (uint i = lane; i < count; i += THREADS) put(base + i, staged[i]);
}
