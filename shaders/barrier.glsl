// Fences and barriers.

@section fence
void ${name}() {
@if subgroup
  subgroupMemoryBarrier();
@else
  memoryBarrier(${scope}, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
@end
}

@section barrier
uint enki_epoch = 0u; // barriers passed
@if halts
shared uint enki_first_faulty_epoch; // complemented, so that 0 means none
uint enki_tile_strikes = 0u;

// All of a tile must leave a loop that has a barrier together, so they agree on faults at each barrier.
bool enki_tile_may_loop() {
  enki_tile_strikes += enki_tile_strikes != 0u ? 1u : 0u;
  return enki_tile_strikes < enki_grace;
}

// For a loop whose turns can miss its barriers. A faulty cell that keeps missing them has to leave by itself.
// `last` is the loop's own: the epoch of its last test, and its turns alone since the cell's grace ran out.
bool enki_may_loop_alone(inout uvec2 last) {
  last = uvec2(enki_epoch, last.x == enki_epoch && !enki_may_loop() ? last.y + 1u : 0u);
  if (last.y >= 64u) atomicMax(enki_first_faulty_epoch, ~enki_epoch);
  return last.y < 64u;
}
@end

void enki_barrier() {
@if halts
  if (enki_strikes != 0u) atomicMax(enki_first_faulty_epoch, ~enki_epoch);
@end
@if orders_buffers
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
                 gl_SemanticsAcquireRelease);
@else
  barrier();
@end
@if halts
  if (enki_first_faulty_epoch >= ~enki_epoch) enki_tile_strikes |= 1u;
@end
  enki_epoch++;
}

@section initialize
for (uint i = enki_lane; i < ${count}u; i += enki_threads) ${element} = ${value};
