// The count of a rehearsal lies where run_debug's shadow would.

uint64_t updates;

void count_update() {
  updates++;
}

void finish() {
  if (updates != 0ul) atomicAdd(uint64_t_at[head.shadow], updates);
}
