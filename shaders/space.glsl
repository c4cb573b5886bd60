// Where an invocation is, and which cell it is running.

@section position
const uint enki_threads = ${threads}u;
#define enki_lane gl_LocalInvocationIndex
uint enki_group, enki_groups;
const uint enki_subgroup_size = ${subgroup_size}u, enki_subgroups = (enki_threads - 1u) / enki_subgroup_size + 1u;
@if is_cpu
#define enki_subgroup (enki_lane / enki_subgroup_size)
@else
#define enki_subgroup gl_SubgroupID
@end

ivec3 enki_size;
uint enki_id; // of the cell: its index, or in a tiled kernel its invocation's
int enki_index;
ivec3 enki_position;
bool enki_inside;

// A long dispatch comes in parts, each with the same number of workgroups: see src/runtime/signature.h.
void enki_find_group() {
  uint each = gl_NumWorkGroups.x * gl_NumWorkGroups.y;
  enki_group = (enki_head.origin >> 10 & 1023u) * each + gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  enki_groups = ((enki_head.origin >> 20) + 1u) * each;
}

ivec3 enki_unflatten(uint flat_index, uvec3 extent) {
@if dimensions == 1
  return ivec3(flat_index, 0, 0);
@end
@if dimensions == 2
  return ivec3(flat_index % extent.x, flat_index / extent.x, 0);
@end
@if dimensions == 3
  return ivec3(flat_index % extent.x, flat_index / extent.x % extent.y, flat_index / extent.x / extent.y);
@end
}

@if tiled
const ivec3 enki_tile_size = ivec3(${tile});

uvec3 enki_tile_counts() {
  return (uvec3(enki_size) + uvec3(enki_tile_size - 1)) / uvec3(enki_tile_size);
}

ivec3 enki_tile_at(uint group) {
  return enki_unflatten(group, enki_tile_counts());
}

ivec3 enki_cell_in_tile(uint lane) {
  uvec3 size = uvec3(enki_tile_size);
  return ivec3(lane % size.x, lane / size.x % size.y, lane / size.x / size.y);
}

ivec3 enki_position_of(uint id) {
  return enki_tile_at(id / enki_threads) * enki_tile_size + enki_cell_in_tile(id % enki_threads);
}

void enki_enter(uint id) {
  enki_id = id;
  enki_position = enki_tile_at(enki_group) * enki_tile_size + enki_cell_in_tile(enki_lane);
  enki_index = enki_position.x + enki_size.x * (enki_position.y + enki_size.y * enki_position.z);
  enki_inside = all(lessThan(uvec3(enki_position), uvec3(enki_size)));
}
@else
ivec3 enki_position_of(uint id) {
  return enki_unflatten(id, uvec3(enki_size));
}

void enki_enter(uint id) {
  enki_id = id;
  enki_position = enki_position_of(id);
  enki_index = int(id);
  enki_inside = true;
}
@end
