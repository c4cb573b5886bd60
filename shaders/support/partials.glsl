// What each workgroup has merged waits in a ledger, so that workgroups do not queue for one lock.

uint64_t address_of(uint entry) {
  return ledger.address + uint64_t(entry) * ENTRY_BYTES + OFFSET;
}

void take(uint key, A value) {
  if (group < ledger.entries) A_at[address_of(group)] = value;
  else update(key, value);
}

void settle() {
  [[unroll]] for (uint i = 0u; i < SETTLED_EACH; i++) {
    if (settled_entry(i) < ledger.entries) {
      gather(0u, A_at[address_of(settled_entry(i))]);
      A_at[address_of(settled_entry(i))] = IDENTITY;
    }
  }
}
