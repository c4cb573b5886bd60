// run_debug. Each of the narrowest scalars of a writable array, or of shared memory, has a shadow: its last
// writer and two of its readers, each as the cell and the number of barriers that the cell had passed.

@section shadow
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer enki_Shadow {
  uint64_t writer;
  uint64_t reader;
  uint64_t other_reader;
};

// Following releases to acquires would take a clock for each cell. Instead a cell that has acquired, or whose
// tile has, is trusted to come after everything.
bool enki_has_acquired = false;
bool enki_has_read_atomic = false;
@if shares_acquires
shared uint enki_tile_has_acquired;
@end

void enki_acquire(bool does) {
  enki_has_acquired = enki_has_acquired || does;
@if shares_acquires
  if (does) atomicOr(enki_tile_has_acquired, 1u);
@end
}

bool enki_in_my_tile(uint64_t stamp) {
@if has_barriers
  return (uint(stamp) - 1u) / enki_threads == enki_group;
@else
  return false;
@end
}

bool enki_is_concurrent(uint64_t stamp) {
  return stamp != 0u && uint(stamp) != enki_id + 1u && !(enki_in_my_tile(stamp) && uint(stamp >> 32) < ${epoch});
}

// Each side leaves its mark before it looks for the other's, so one of them always sees the collision.
void enki_watch(uint64_t first, uint count, bool writes, uint site, int index) {
  uint64_t mine = packUint2x32(uvec2(enki_id + 1u, ${epoch})), rival = 0u;
  for (uint i = 0u; i < count; i++) {
    enki_Shadow shadow = enki_Shadow(first + i * 24u);
    uint64_t seen[3] = {};
    if (writes) {
      seen[0] = atomicExchange(shadow.writer, mine);
      ${fence}();
      seen[1] = atomicOr(shadow.reader, 0u);
      seen[2] = atomicOr(shadow.other_reader, 0u);
    } else {
      uint64_t before = atomicExchange(shadow.reader, mine), kept = atomicOr(shadow.other_reader, 0u);
      // A reader from another tile stays concurrent for good, so it is the better one to keep.
      if (enki_is_concurrent(before) && (!enki_is_concurrent(kept) || enki_in_my_tile(kept))) {
        atomicExchange(shadow.other_reader, before);
      }
      ${fence}();
      seen[0] = atomicOr(shadow.writer, 0u);
    }
    rival = enki_is_concurrent(seen[0]) ? seen[0] : enki_is_concurrent(seen[1]) ? seen[1]
          : enki_is_concurrent(seen[2]) ? seen[2] : rival;
  }
@if shares_acquires
  enki_has_acquired = enki_has_acquired || atomicOr(enki_tile_has_acquired, 0u) != 0u;
@end
  if (rival != 0u && !enki_has_acquired) enki_fault(site, index, int(uint(rival) - 1u));
}
