// Where a workgroup gathers a strand. A slot that still holds the identity is not merged.

void initialize() {
  for (uint i = lane; i < uint(slots.length()); i += THREADS) slots[i] = IDENTITY;
}

// Lanes share the replicas out, so that neighbours use different banks.
void take(uint slot, A value) {
  uint at = slot * REPLICAS + lane % REPLICAS;
  if (REPLICAS == THREADS) slots[at] = join(slots[at], value);
  else update_slot(at, value);
}

void merge() {
  for (uint slot = lane; slot < MERGED; slot += THREADS) {
    uint first = slot * REPLICAS;
    A total = slots[first + lane % REPLICAS];
    if (REPLICAS > 1u) [[unroll]] for (uint i = 1u; i < REPLICAS; i++) total = join(total, slots[first + (lane + i) % REPLICAS]);
    if (!is_identity(total)) pass(key_in(slot), total);
  }
}
