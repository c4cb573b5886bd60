// Sums across a tile of full subgroups. Defined by the includer: SUM and SUBGROUPS.
shared SUM subgroup_totals[SUBGROUPS];

// The sum of `total`, which is the same throughout a subgroup, over the subgroups before `end`. A barrier
// must stand between one call and the next.
SUM total_before(SUM total, uint end) {
  assert(gl_NumSubgroups == SUBGROUPS, "the device does not fill its subgroups");
  if (subgroupElect()) subgroup_totals[gl_SubgroupID] = total;
  barrier();
  SUM before = SUM(0);
  [[unroll]] for (uint i = 0u; i < SUBGROUPS; i++) before += i < end ? subgroup_totals[i] : SUM(0);
  return before;
}
