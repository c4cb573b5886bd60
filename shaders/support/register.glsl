// One strand of one place, in a register.

A part = IDENTITY;

void take(uint key, A value) {
  part = join(part, value);
}

void finish() {
  bool gathers = !is_identity(part);
  A total = part;
  if (REDUCES) {
    total = reduce(part);
    gathers = subgroupAny(gathers) && subgroupElect();
  } else if (JOINS_LANES) {
    uint64_t following = lanes_where(true) << 1 & lanes_where(true);
    total = join_stretches(part, following);
    gathers = !is_among(following) && !is_identity(total);
  }
  if (gathers) pass(0u, total);
}
