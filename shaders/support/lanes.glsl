// Joining the values of neighbouring lanes, in a subgroup of up to 64.

uint64_t lanes_where(bool holds) {
  uvec4 lanes = subgroupBallot(holds);
  return packUint2x32(uvec2(lanes.x, SUBGROUP_SIZE > 32u ? lanes.y : 0u));
}

bool is_among(uint64_t lanes) {
  return (uint(lanes >> subgroup_lane) & 1u) != 0u;
}

// `following` has the lanes that continue the stretch of the lane before. The first lane of each gets its total.
A join_stretches(A value, uint64_t following) {
  uvec2 ends = unpackUint2x32(~(following >> subgroup_lane >> 1));
  uint after = uint(ends.x != 0u ? findLSB(ends.x) : 32 + findLSB(ends.y));
  [[unroll]] for (uint distance = 1u; distance < SUBGROUP_SIZE; distance *= 2u) {
    A other = shuffled(value, (subgroup_lane + distance) % SUBGROUP_SIZE);
    if (distance <= after) value = join(value, other);
  }
  return value;
}
