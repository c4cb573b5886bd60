// One update whose result is used. The lanes that want the same element update it once, and each gets the result that
// it would have had in its turn.

// Gives whether another round may gain. A lane that is alone suggests that the rest are too.
bool gather_round(uint element, T amount, inout uvec4 left, inout T before, inout T total, inout uint leader) {
  uint first = subgroupBallotFindLSB(left);
  bool joins = subgroupShuffle(element, first) == element;
  uvec4 joining = subgroupBallot(joins);
  bool has_company = subgroupBallotBitCount(joining) > 1u;
  if (has_company) {
    T own = joins ? amount : IDENTITY, earlier, whole;
    if (ADDS_ALIKE) {
      earlier = amount * T(subgroupBallotExclusiveBitCount(joining));
      whole = amount * T(subgroupBallotBitCount(joining));
    } else {
      earlier = scan(own);
      whole = reduce(own);
    }
    before = joins ? earlier : before;
    total = joins ? whole : total;
    leader = joins ? first : leader;
  }
  left &= ~joining;
  return has_company && left != uvec4(0u);
}

T fetch_together(uint element, T amount) {
  T before = IDENTITY, total = amount;
  uint leader = subgroup_lane;
  uvec4 present = subgroupBallot(true), left = present;
  bool goes_on = true;
  // Each round takes the element of the first lane that is left.
  if (ROUNDS == 1u) gather_round(element, amount, left, before, total, leader);
  else for (uint round = 0u; round < ROUNDS && goes_on; round++) goes_on = gather_round(element, amount, left, before, total, leader);
  T old;
  if (leader == subgroup_lane) old = fetch(element, total);
  // Vulkan does not promise that lanes meet again after a branch in a divergent loop.
  if (SITE != 0u) fault_unless(subgroupBallot(true) == present, SITE);
  return join(subgroupShuffle(old, leader), before);
}
