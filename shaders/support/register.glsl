// One component of an atomic, in a register.
//
// For a sum of floats, a step's few values add up in the part, and the steps in the wider total, which keeps rounding
// from growing with their number. A cell that loops can add any number, so then each value is a step. With no wider
// type, what the total's additions round away is carried to the next.

A part = IS_SUM_OF_FLOATS ? A(0) : IDENTITY, lost;
Total total;
bool is_touched;

void end_step() {
  if (IS_SUM_OF_FLOATS) {
    if (COMPENSATES) {
      A term = part + lost, sum = total + term, kept = sum - total;
      A error = (total - (sum - kept)) + (term - kept);
      lost = abs(error) <= abs(sum) ? error : A(0); // not the NaN that an infinity leaves
      total = sum;
    } else {
      total += Total(part);
    }
    part = A(0);
  }
}

void take(A value) {
  part = join(part, value);
  if (IS_SUM_OF_FLOATS) {
    bool counts = !is_identity(value);
    is_touched = is_touched || counts;
  }
  if (CELLS_LOOP) end_step();
}

void finish() {
  end_step();
  A value = IS_SUM_OF_FLOATS ? A(total) : part;
  bool gathers = IS_SUM_OF_FLOATS ? is_touched : !is_identity(value);
  if (REDUCES) {
    value = reduce(value);
    gathers = subgroupAny(gathers) && subgroupElect();
  }
  if (gathers) gather(COMPONENT, value);
}
