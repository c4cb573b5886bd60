// Updates of one element that follow each other, in an invocation or in neighbouring lanes, pass on as one.

K key;
A held = IDENTITY;
bool holds, has_moved;

void take(K next, A value) {
  bool stays = next == key;
  if (holds && !stays) pass(key, held);
  if (holds && stays) held = join(held, value);
  else held = value;
  key = next;
  holds = true;
  has_moved = has_moved || !stays;
}

// Joining takes several steps, which a few chance neighbours do not repay.
void join_lanes(bool counts) {
  bool is_alike = shuffled_key(key, (subgroup_lane - 1u) % SUBGROUP_SIZE) == key;
  if (subgroupBallotBitCount(subgroupBallot(is_alike && counts)) >= SUBGROUP_SIZE / 4u) {
    uint64_t following = lanes_where(is_alike && holds) & lanes_where(holds) << 1;
    held = join_stretches(held, following);
    if (holds && !is_among(following)) pass(key, held);
    holds = false;
  }
}

// While lanes stay with their elements, they keep what they hold.
void end_row() {
  if (JOINS_LANES) if ((is_in_step || !IS_GATED) && subgroupAny(has_moved)) join_lanes(has_moved);
  has_moved = false;
}

void finish() {
  if (JOINS_LANES) join_lanes(holds);
  if (holds) pass(key, held);
}
