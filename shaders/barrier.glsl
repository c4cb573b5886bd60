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
@end

void enki_barrier() {
@if halts
  if (enki_strikes != 0u) atomicMax(enki_first_faulty_epoch, ~enki_epoch);
  enki_strikes = min(enki_strikes, 1u); // so that it leaves by itself only a loop in which it meets none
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
