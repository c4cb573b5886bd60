// One strand's way through the gate. A driver sees which branch each copy of the body takes, and keeps only that.

void miss(K key, A value) {
  note_miss();
  pass(key, value);
}

void take(K key, A value) {
  if (is_in_step) {
    note_update();
    enter_gate(key, value);
  } else {
    send_home(key, value);
  }
}
