// What a picture or a chart must know about numbers of type T before it draws them. REAL is the widest float type.

// Of the finite values: the least, the greatest, and the least above zero.
kernel void extremes(in T value, atomic REAL least, atomic REAL greatest, atomic REAL least_positive) {
  REAL x = REAL(value);
  if (isnan(x) || isinf(x)) return;
  least.fetch_min(x);
  greatest.fetch_max(x);
  if (x > 0.0) least_positive.fetch_min(x);
}

// For the mean of each run of `group` values, without those that are NaN.
kernel void totals(in T value, uniform int group, atomic REAL sums[], atomic uint counts[]) {
  REAL x = REAL(value);
  if (isnan(x)) return;
  sums[space.index / group].fetch_add(x);
  counts[space.index / group].inc();
}
