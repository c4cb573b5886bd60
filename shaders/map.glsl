// A lock-free hash map with linear probing. src/runtime/map.h describes its memory.

@section hash
uint enki_mix(uint x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

uint enki_hash(uint64_t key) {
  uvec2 halves = unpackUint2x32(key);
  return enki_mix(halves.x ^ enki_mix(halves.y));
}

@section find
uint64_t ${name}_key(uint slot) {
  return enki_at(${start}, slot, ${key_size}u) + 16u;
}

uint64_t ${name}_value(int slot) {
  return enki_at(${start}, uint(slot), ${size}u) + uint64_t(${slots}) * ${key_size}u + 32u;
}

// Where probing starts, and what that key looks like there.
uint ${name}_home(${K} key, out ${W} wanted) {
  bool is_all_ones = ${W}(key) == ~${W}(0);
  wanted = is_all_ones ? ${W}(0) : ${W}(key);
  return is_all_ones ? uint(${slots}) : enki_hash(uint64_t(${W}(key))) & uint(${slots} - 1);
}

// A missing key gives the slot that holds the initial value.
int ${name}_find(${K} key) {
  ${W} wanted;
  uint slot = ${name}_home(key, wanted);
  int found = ${slots} + 1;
  for (int left = ${slots}; left > 0; left--) {
    ${W} held = ${load_key}(${name}_key(slot));
    if (held == wanted) found = int(slot);
    if (held == wanted || held == ~${W}(0)) break;
    slot = (slot + 1u) & uint(${slots} - 1);
  }
  return found;
}

@section insert
// Gives -1 if the key is new and the map is full.
int ${name}_insert(${K} key, uint site) {
  const ${W} empty = ~${W}(0);
  ${W} wanted;
  uint slot = ${name}_home(key, wanted), mask = uint(${slots} - 1);
  // A key never moves, so an ordinary, cached load is enough to find one. If it is stale it shows an empty slot.
  ${W} held = ${Key}(${name}_key(slot)).value;
  for (int probes = 1; held != wanted && held != empty && probes < 64; probes++) {
    slot = (slot + 1u) & mask;
    held = ${Key}(${name}_key(slot)).value;
  }
  if (held == wanted) return int(slot);

  // The count rises only after a key is in. So once the map shows as full, every key is there to be found.
  uint64_t has_room = ${name}_key(uint(${slots})) + 8u;
  bool is_full = ${capacity} == 0u || atomicLoad(${Flag}(has_room).value, gl_ScopeDevice, 0, 0) == 0u;
  for (int probes = 1; probes <= ${slots}; probes++) {
    held = atomicCompSwap(${Key}(${name}_key(slot)).value, empty, ${opaque}(is_full ? empty : wanted));
    if (held == wanted || held == empty) break;
    // Keys that raced into a nearly full map can crowd the table. Do not search it all.
    if (probes % 64 == 0 && atomicLoad(${count}, gl_ScopeDevice, 0, 0) > ${capacity}) break;
    slot = (slot + 1u) & mask;
  }
  bool is_new = held == empty && !is_full, overflows = false;
  if (is_new) {
    uint count = atomicAdd(${count}, 1u) + 1u;
    if (count == ${capacity}) atomicExchange(${Flag}(has_room).value, 0u);
    overflows = count > ${capacity};
  }
  int found = is_new || held == wanted ? int(slot) : -1;
  enki_fault_if(found < 0 || overflows, site, key, int(${capacity}));
  return found;
}
