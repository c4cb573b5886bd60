// A map's entries, in the order of their slots: see src/runtime/map.h. One kernel counts those of each tile, and once
// the counts have been scanned, the others put them in their places.
// Defined by the caller: KEY (unsigned), VALUE, LANES and SUBGROUPS (of a tile).
#define SUM uint
#include "algorithms/tile_prefix.glsl"

const KEY EMPTY = ~KEY(0);

// By subgroup and lane, which a driver may give to the cells of a tile as it likes.
int own_slot() {
  return (space.tile_index * SUBGROUPS + int(gl_SubgroupID)) * LANES + int(gl_SubgroupInvocationID);
}

bool has_entry(in KEY held[]) {
  return own_slot() < held.length() && held[own_slot()] != EMPTY;
}

kernel tile(LANES * SUBGROUPS) void count_entries(in KEY held[], out uint counts[]) {
  uint count = total_before(subgroupAdd(uint(has_entry(held))), SUBGROUPS);
  if (space.cell_index == 0) counts[space.tile_index] = count;
}

// -1 for an empty slot.
int place_of_entry(in KEY held[], in uint starts[]) {
  uint own = uint(has_entry(held));
  uint before = total_before(subgroupAdd(own), gl_SubgroupID) + subgroupExclusiveAdd(own);
  return own != 0u ? int(starts[space.tile_index] + before) : -1;
}

kernel tile(LANES * SUBGROUPS) void list_keys(in KEY held[], in uint starts[], out KEY keys[]) {
  int place = place_of_entry(held, starts);
  if (place >= 0) keys[place] = own_slot() == held.length() - 1 ? EMPTY : held[own_slot()];
}

kernel tile(LANES * SUBGROUPS) void list_values(in KEY held[], in uint starts[], out VALUE values[], in VALUE slots[]) {
  int place = place_of_entry(held, starts);
  if (place >= 0) values[place] = slots[own_slot()];
}
