// Sums across a tile of full subgroups. Defined by the includer: SUM and SUBGROUPS.
shared SUM subgroup_totals[SUBGROUPS];

// After total_before: the same sum, for another `end`.
SUM published_before(uint end) {
  precise SUM before = SUM(0);
  [[unroll]] for (uint i = 0u; i < SUBGROUPS; i++) before += i < end ? subgroup_totals[i] : SUM(0);
  return before;
}

// The sum of `total`, which is the same throughout a subgroup, over the subgroups before `end`. A barrier
// must stand between one call and the next.
SUM total_before(SUM total, uint end) {
  if (subgroupElect()) subgroup_totals[gl_SubgroupID] = total;
  barrier();
  return published_before(end);
}
