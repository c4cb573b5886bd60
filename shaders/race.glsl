// run_debug. Each of the narrowest scalars of a writable array, or of shared memory, has a shadow: its last
// writer and two of its readers. Each is a stamp: the cell, and the barriers and releases that it had passed.

@section shadow
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer enki_Shadow {
  uint64_t writer;
  uint64_t reader;
  uint64_t other_reader;
};

// Both counts saturate, and a saturated one is trusted to have moved on.
const uint enki_last_epoch = 0xfffffu, enki_last_release = 0xfffu;
uint enki_releases = 0u;

bool enki_in_my_tile(uint64_t stamp) {
  return (uint(stamp) - 1u) / enki_threads == enki_group;
}

bool enki_is_before(uint earlier, uint later, uint last) {
  return earlier < later || earlier == last;
}

bool enki_is_concurrent(uint64_t stamp) {
  return stamp != 0u && uint(stamp) != enki_id + 1u &&
         !(enki_in_my_tile(stamp) && enki_is_before(uint(stamp >> 44), ${epoch}, enki_last_epoch));
}

@if synchronizes
// For each tile: the epoch of its latest release, and then each cell's count of releases.
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer enki_Releases {
  uint epoch;
  uint by_cell[];
};

// How far this cell's acquires reach: 1 for its subgroup, 2 for its tile, 3 for the device.
uint enki_reach = 0u;
bool enki_has_read_atomic = false;
@if shares_acquires
shared uint enki_tile_reach;
@end

enki_Releases enki_releases_of(uint tile) {
  return enki_Releases(${tile_shadows} + uint64_t(tile) * ${tile_bytes}u + ${shared_bytes}u);
}

void enki_release() {
  enki_releases = min(enki_releases + 1u, enki_last_release);
  atomicMax(enki_releases_of(enki_group).by_cell[enki_lane], enki_releases);
  atomicMax(enki_releases_of(enki_group).epoch, ${epoch});
}

void enki_acquire(uint reach) {
  enki_reach = max(enki_reach, reach);
@if shares_acquires
  if (reach == 3u) atomicMax(enki_tile_reach, reach);
@end
}

// Following each release to its acquire would take a clock for every pair of cells. Instead an access counts
// as ordered if its cell has since released, and this one has acquired; after a barrier, a tile does both as one.
bool enki_is_rival(uint64_t stamp) {
  if (!enki_is_concurrent(stamp)) return false;
@if shares_acquires
  enki_reach = max(enki_reach, atomicOr(enki_tile_reach, 0u));
@end
  uint lane = (uint(stamp) - 1u) % enki_threads;
  uint distance = !enki_in_my_tile(stamp) ? 3u : lane / enki_subgroup_size != enki_lane / enki_subgroup_size ? 2u : 1u;
  enki_Releases theirs = enki_releases_of((uint(stamp) - 1u) / enki_threads);
  bool has_released =
      enki_is_before(uint(stamp >> 32) & enki_last_release, atomicOr(theirs.by_cell[lane], 0u), enki_last_release) ||
      enki_is_before(uint(stamp >> 44), atomicOr(theirs.epoch, 0u), enki_last_epoch);
  return !has_released || enki_reach < distance;
}
@else
#define enki_is_rival enki_is_concurrent
@end

// Each side leaves its mark before it looks for the other's, so one of them always sees the collision.
void enki_watch(uint64_t first, uint count, bool writes, uint site, int index) {
  uint64_t mine = packUint2x32(uvec2(enki_id + 1u, min(${epoch}, enki_last_epoch) << 12 | enki_releases));
  for (uint i = 0u; i < count; i++) {
    enki_Shadow shadow = enki_Shadow(first + i * 24u);
    uint64_t writer, reader = 0u, other_reader = 0u;
    if (writes) {
      writer = atomicExchange(shadow.writer, mine);
      ${fence}();
      reader = atomicOr(shadow.reader, 0u);
      other_reader = atomicOr(shadow.other_reader, 0u);
    } else {
      uint64_t before = atomicExchange(shadow.reader, mine), kept = atomicOr(shadow.other_reader, 0u);
      // A reader from another tile stays concurrent for good, so it is the better one to keep.
      if (enki_is_concurrent(before) && (!enki_is_concurrent(kept) || enki_in_my_tile(kept))) {
        atomicExchange(shadow.other_reader, before);
      }
      ${fence}();
      writer = atomicOr(shadow.writer, 0u);
    }
    uint64_t rival = enki_is_rival(other_reader) ? other_reader : 0u;
    rival = enki_is_rival(reader) ? reader : rival;
    rival = enki_is_rival(writer) ? writer : rival;
    enki_fault_if(rival != 0u, site, index, int(uint(rival) - 1u));
  }
}
