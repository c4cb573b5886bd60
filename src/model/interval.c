#include "model/interval.h"

#include "base/numbers.h"
#include "os/extensions.h"

static const Interval UNKNOWN = {INT64_MIN, INT64_MAX};

static int64_t least(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static bool is_bounded(Interval interval) {
  return interval.low > INT64_MIN && interval.high < INT64_MAX;
}

Interval interval_of_type(const Type *scalar) {
  if (scalar->number == NUMBER_BOOL)
    return (Interval){0, 1};
  bool is_signed = scalar->number == NUMBER_SIGNED;
  int64_t high = scalar->size == 8 ? INT64_MAX : ((int64_t)1 << (8 * scalar->size - is_signed)) - 1;
  return (Interval){is_signed ? -high - 1 : 0, high};
}

bool interval_fits(Interval interval, const Type *scalar) {
  Interval all = interval_of_type(scalar);
  return is_bounded(interval) && interval.low >= all.low && interval.high <= all.high;
}

Interval interval_as(Interval interval, const Type *scalar) {
  return interval_fits(interval, scalar) ? interval : interval_of_type(scalar);
}

static Interval product(Interval a, Interval b) {
  Interval result = {INT64_MAX, INT64_MIN};
  for (int i = 0; i < 4; i++) {
    int64_t corner;
    if (MULTIPLY_OVERFLOWS(i & 1 ? a.low : a.high, i & 2 ? b.low : b.high, &corner))
      return UNKNOWN;
    result = interval_either(result, (Interval){corner, corner});
  }
  return result;
}

static Interval sum(Interval a, Interval b) {
  Interval result;
  bool overflows = ADD_OVERFLOWS(a.low, b.low, &result.low) || ADD_OVERFLOWS(a.high, b.high, &result.high);
  return overflows ? UNKNOWN : result;
}

static Interval negation(Interval a) {
  return (Interval){-a.high, -a.low};
}

Interval interval_binary(Operator op, Interval a, Interval b) {
  bool is_natural = a.low >= 0 && b.low >= 0;
  if (op == OPERATOR_BIT_AND && (a.low >= 0 || b.low >= 0))
    return (Interval){0, least(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX)};
  if (op == OPERATOR_REMAINDER && b.low >= 0 && b.high < INT64_MAX) // dividing by zero gives zero
    return (Interval){a.low >= 0 ? 0 : least(0, 1 - b.high), greatest(0, b.high - 1)};
  if (!is_bounded(a) || !is_bounded(b))
    return UNKNOWN;
  switch (op) {
  case OPERATOR_ADD:
    return sum(a, b);
  case OPERATOR_SUBTRACT:
    return sum(a, negation(b));
  case OPERATOR_MULTIPLY:
    return product(a, b);
  case OPERATOR_DIVIDE:
    return is_natural && b.low > 0 ? (Interval){a.low / b.high, a.high / b.low} : UNKNOWN;
  case OPERATOR_SHIFT_LEFT:
    return b.low >= 0 && b.high < 32 ? product(a, (Interval){(int64_t)1 << b.low, (int64_t)1 << b.high})
                                     : UNKNOWN;
  case OPERATOR_SHIFT_RIGHT:
    return a.low >= 0 ? (Interval){0, a.high >> least(greatest(b.low, 0), 63)} : UNKNOWN;
  case OPERATOR_BIT_OR:
  case OPERATOR_BIT_XOR:
    return is_natural ? (Interval){0, (int64_t)(((uint64_t)2 << log2_down(a.high | b.high)) - 1)} : UNKNOWN;
  default:
    return UNKNOWN;
  }
}

Interval interval_min(Interval a, Interval b) {
  return (Interval){least(a.low, b.low), least(a.high, b.high)};
}

Interval interval_max(Interval a, Interval b) {
  return (Interval){greatest(a.low, b.low), greatest(a.high, b.high)};
}

// GLSL leaves it undefined if the ends cross.
Interval interval_clamp(Interval a, Interval bottom, Interval top) {
  return bottom.high <= top.low && bottom.high < INT64_MAX ? interval_min(interval_max(a, bottom), top)
                                                           : UNKNOWN;
}

Interval interval_either(Interval a, Interval b) {
  return (Interval){least(a.low, b.low), greatest(a.high, b.high)};
}

Interval interval_given(Interval a, Operator op, Interval b) {
  Interval left = a;
  bool is_at_most = op == OPERATOR_LESS || op == OPERATOR_LESS_EQUAL || op == OPERATOR_EQUAL;
  bool is_at_least = op == OPERATOR_GREATER || op == OPERATOR_GREATER_EQUAL || op == OPERATOR_EQUAL;
  if (is_at_most && b.high < INT64_MAX && b.high > INT64_MIN)
    left.high = least(a.high, b.high - (op == OPERATOR_LESS));
  if (is_at_least && b.low > INT64_MIN && b.low < INT64_MAX)
    left.low = greatest(a.low, b.low + (op == OPERATOR_GREATER));
  if (op == OPERATOR_NOT_EQUAL && b.low == b.high && is_bounded(b))
    left = (Interval){a.low + (a.low == b.low), a.high - (a.high == b.low)};
  return left.low <= left.high ? left : a;
}

// It stays on one side of its start, unless it can wrap before its test stops it.
Interval interval_counted(const Type *scalar, Interval start, Operator op, Interval step, Operator test,
                          Interval bound) {
  Interval all = interval_of_type(scalar);
  if (op == OPERATOR_SHIFT_RIGHT || op == OPERATOR_DIVIDE)
    return start.low >= 0 ? (Interval){0, start.high} : all;
  if ((op != OPERATOR_ADD && op != OPERATOR_SUBTRACT) || !is_bounded(step) || !is_bounded(bound))
    return all;
  step = op == OPERATOR_ADD ? step : negation(step);
  bool climbs = step.low >= 0 && (test == OPERATOR_LESS || test == OPERATOR_LESS_EQUAL);
  if (!climbs && !(step.high <= 0 && (test == OPERATOR_GREATER || test == OPERATOR_GREATER_EQUAL)))
    return all;
  int64_t last = climbs ? bound.high - (test == OPERATOR_LESS) : bound.low + (test == OPERATOR_GREATER);
  Interval end = sum((Interval){last, last}, step);
  if (!is_bounded(end) || (climbs ? end.high > all.high : end.low < all.low))
    return all;
  return climbs ? (Interval){start.low, greatest(start.high, end.high)}
                : (Interval){least(start.low, end.low), start.high};
}
