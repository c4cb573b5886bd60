// Where an invocation is, and which cell it is running. With a tile, a workgroup covers TILE, and ROWS times as much
// in y; without one, cells run in the order of their indices.

uint group, groups;
ivec3 size, position;
int index;
uint id; // of the cell: its index; or in a kernel that knows its tile, its invocation's; or else in a tile, its y
bool is_inside;
bool is_in_step; // and so all of the workgroup is running cells

// A long dispatch comes in parts, each with the same number of workgroups.
void find_group() {
  uint each = dispatched_groups.x * dispatched_groups.y;
  uint part = head.origin >> ORIGIN_PART & (1u << ORIGIN_PART) - 1u;
  group = part * each + dispatched_group.y * dispatched_groups.x + dispatched_group.x;
  groups = ((head.origin >> ORIGIN_LAST_PART) + 1u) * each;
}

// For a number below 2^31. The reciprocal is 2^(31 + the divisor's logarithm, rounded up) / divisor, rounded up.
uint quotient(uint number, uint divisor, uint reciprocal) {
  return uint(uint64_t(2u * number) * reciprocal >> 32) >> findMSB(divisor - 1u) + 1;
}

// The extents are those whose reciprocals the host has given.
ivec3 unflatten(uint number, uvec3 extent) {
  if (DIMENSIONS == 1) return ivec3(number, 0, 0);
  uint row = quotient(number, extent.x, head.reciprocals.x);
  uint layer = DIMENSIONS == 2 ? 0u : quotient(row, extent.y, head.reciprocals.y);
  return ivec3(number - row * extent.x, row - layer * extent.y, layer);
}

uvec3 tile_extent() {
  return TILE * uvec3(1u, ROWS, 1u);
}

uvec3 tile_counts() {
  return (uvec3(size) + (tile_extent() - 1u)) / tile_extent();
}

ivec3 cell_in_tile(uint number) {
  return ivec3(number % TILE.x, number / TILE.x % TILE.y * ROWS, number / TILE.x / TILE.y);
}

ivec3 corner_of(uint tile) {
  return unflatten(tile, tile_counts()) * ivec3(tile_extent());
}

ivec3 position_of(uint cell) {
  if (KNOWS_TILE) return corner_of(cell / THREADS) + cell_in_tile(cell % THREADS);
  else if (HAS_TILE) return ivec3(position.x, cell, position.z);
  else return unflatten(cell, uvec3(size));
}

void enter(uint cell) {
  id = cell;
  index = int(cell);
  position = unflatten(cell, uvec3(size));
  is_inside = true;
}

uint index_in_column(ivec3 top, uint row) {
  return uint(top.x + size.x * (top.y + size.y * top.z)) + row * uint(size.x);
}

void enter_in_column(ivec3 top, uint row) {
  position = top + ivec3(0, row, 0);
  id = KNOWS_TILE ? group * THREADS + lane : uint(position.y);
  index = int(index_in_column(top, row));
  is_inside = all(lessThan(uvec3(position), uvec3(size)));
}

// In a later phase, the entries of a ledger that are this invocation's.
uint settled_entry(uint number) {
  return (number * groups + group) * THREADS + lane;
}

// What a kernel can ask.

bool is_inside_along(uint axes) {
  bvec3 fits = lessThan(uvec3(position), uvec3(size));
  return !KNOWS_TILE || (fits.x || (axes & 1u) == 0u) && (fits.y || (axes & 2u) == 0u) && (fits.z || (axes & 4u) == 0u);
}

ivec3 own_position() { return position; }
int own_index() { return index; }
ivec3 own_size() { return size; }
ivec3 own_cell() { return cell_in_tile(lane); }
uint own_lane() { return lane; }
ivec3 own_tile() { return unflatten(group, tile_counts()); }
uint own_group() { return group; }
uint own_subgroup() { return IS_CPU ? lane / SUBGROUP_SIZE : real_subgroup; }
uint own_subgroup_lane() { return subgroup_lane; }
uint subgroup_count() { return (THREADS - 1u) / SUBGROUP_SIZE + 1u; }
uint subgroup_lanes() { return SUBGROUP_SIZE; }
