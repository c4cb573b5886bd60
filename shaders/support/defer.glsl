// What a step passes on waits here until it ends. Updates of one key that follow each other then become one.

uint waiting;

void take(K key, A value) {
  keys[waiting] = key;
  values[waiting++] = value;
}

void end_step() {
  [[dont_unroll]] for (uint i = 0u; i < waiting; i++) {
    A value = values[i];
    if (JOINS) for (; i + 1u < waiting && keys[i + 1u] == keys[i]; i++) value = join(value, values[i + 1u]);
    pass(keys[i], value);
  }
  waiting = 0u;
}
