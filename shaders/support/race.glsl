// run_debug. Each of the narrowest scalars of a writable array, or of shared memory, has a Shadow: its last writer
// and two of its readers. Each is a stamp: the cell, and the barriers and releases that it had passed.

// Both counts saturate, and a saturated one is trusted to have moved on.
const uint LAST_EPOCH = 0xfffffu, LAST_RELEASE = 0xfffu;
uint epoch, releases;

uint reach; // of this cell's acquires, as an Among
bool has_read_atomic;
shared uint tile_reach;

void initialize() {
  if (lane == 0u) tile_reach = 0u;
}

uint64_t shadows_of(uint tile) {
  return tile_shadows() + uint64_t(tile) * TILE_BYTES;
}

uint64_t own_shadows() {
  return shadows_of(group);
}

// After a tile's shadows come the epoch of its latest release, and then each cell's count of releases.
uint64_t release_epoch(uint tile) {
  return shadows_of(tile) + SHARED_BYTES;
}

uint64_t release_count(uint tile, uint cell) {
  return release_epoch(tile) + (1u + cell) * uint_size;
}

void pass_barrier() {
  epoch++;
}

void read_atomic() {
  has_read_atomic = true;
}

void release() {
  releases = min(releases + 1u, LAST_RELEASE);
  atomicMax(uint_at[release_count(group, lane)], releases);
  atomicMax(uint_at[release_epoch(group)], epoch);
}

void acquire(uint among) {
  reach = max(reach, among);
  if (SHARES_ACQUIRES && among == AMONG_DEVICE) atomicMax(tile_reach, among);
}

// A fence acquires only what an atomic read before it has seen.
void acquire_by_fence(uint among) {
  acquire(has_read_atomic ? among : 0u);
}

bool is_in_my_tile(uint64_t stamp) {
  return (uint(stamp) - 1u) / THREADS == group;
}

bool is_before(uint earlier, uint later, uint last) {
  return earlier < later || earlier == last;
}

bool is_concurrent(uint64_t stamp) {
  bool is_mine = is_in_my_tile(stamp), is_earlier = is_before(uint(stamp >> 44), epoch, LAST_EPOCH);
  return stamp != 0ul && uint(stamp) != id + 1u && !(is_mine && is_earlier);
}

// Following each release to its acquire would take a clock for every pair of cells. Instead an access counts as
// ordered if its cell has since released, and this one has acquired; after a barrier, a tile does both as one.
bool is_rival(uint64_t stamp) {
  bool collides = is_concurrent(stamp);
  if (SYNCHRONIZES && collides) {
    if (SHARES_ACQUIRES) reach = max(reach, atomicOr(tile_reach, 0u));
    uint tile = (uint(stamp) - 1u) / THREADS, cell = (uint(stamp) - 1u) % THREADS;
    bool is_near = cell / SUBGROUP_SIZE == lane / SUBGROUP_SIZE;
    uint counted = atomicOr(uint_at[release_count(tile, cell)], 0u), latest = atomicOr(uint_at[release_epoch(tile)], 0u);
    bool by_cell = is_before(uint(stamp >> 32) & LAST_RELEASE, counted, LAST_RELEASE);
    bool by_tile = is_before(uint(stamp >> 44), latest, LAST_EPOCH);
    collides = !(by_cell || by_tile) || reach < (tile != group ? AMONG_DEVICE : is_near ? AMONG_SUBGROUP : AMONG_TILE);
  }
  return collides;
}

// Each side leaves its mark before it looks for the other's, so one of them always sees the collision.
void watch(uint64_t first, uint count, bool writes, uint site, int shown) {
  uint64_t mine = packUint2x32(uvec2(id + 1u, min(epoch, LAST_EPOCH) << 12 | releases));
  for (uint i = 0u; i < count; i++) {
    uint64_t at = first + i * Shadow_size, writer, reader, other_reader;
    if (writes) {
      writer = atomicExchange(Shadow_at[at].writer, mine);
      memoryBarrier();
      reader = atomicOr(Shadow_at[at].reader, 0ul);
      other_reader = atomicOr(Shadow_at[at].other_reader, 0ul);
    } else {
      uint64_t before = atomicExchange(Shadow_at[at].reader, mine), kept = atomicOr(Shadow_at[at].other_reader, 0ul);
      // A reader from another tile stays concurrent for good, so it is the better one to keep.
      if (is_concurrent(before) && (!is_concurrent(kept) || is_in_my_tile(kept))) {
        atomicExchange(Shadow_at[at].other_reader, before);
      }
      memoryBarrier();
      writer = atomicOr(Shadow_at[at].writer, 0ul);
    }
    uint64_t rival = is_rival(other_reader) ? other_reader : 0ul;
    rival = is_rival(reader) ? reader : rival;
    rival = is_rival(writer) ? writer : rival;
    fault_in_full_unless(rival == 0ul, site, shown, int(uint(rival) - 1u));
  }
}
