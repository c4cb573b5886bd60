// A workgroup's pushes, on their way to a queue, or to the places that a counter gives.

shared T staged[SLOTS];
shared uint pushed, held;
shared Place first;

void initialize() {
  if (lane == 0u) pushed = 0u;
}

void push(T item) {
  uint slot = atomicAdd(pushed, 1u);
  if (!CAN_OVERFLOW || slot < SLOTS) staged[slot] = item;
  else put(claim(STEP), item);
}

// A barrier stands before and after this.
void reserve() {
  if (lane == 0u) {
    uint count = min(pushed, SLOTS);
    pushed = 0u;
    held = count;
    first = count > 0u ? claim(Place(count) * STEP) : Place(0);
  }
}

void flush() {
  uint count = held;
  Place base = first;
  for (uint i = lane; i < count; i += THREADS) {
    T item = staged[i];
    if (HAS_CELL) {
      enter(item.cell);
      start_cell();
    }
    put(base + Place(i) * STEP, item);
  }
}
