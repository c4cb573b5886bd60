// What a step passes on waits here until it ends. Updates of one key that follow each other then become one.

uint waiting;

void take(K key, A value) {
  keys[waiting] = key;
  values[waiting++] = value;
}

void end_step() {
  K key;
  A held;
  bool holds = false;
  [[dont_unroll]] for (uint i = 0u; i < waiting; i++) {
    if (!holds) key = keys[i];
    if (JOINS && holds) held = join(held, values[i]);
    else held = values[i];
    holds = JOINS && i + 1u < waiting && keys[i + 1u] == key;
    if (!holds) pass(key, held);
  }
  waiting = 0u;
}
