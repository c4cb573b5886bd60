#include "model/proof.h"

// A count of updates is the high end of an interval, and stops at INT32_MAX.
static Interval at_most(double count) {
  return (Interval){0, count < INT32_MAX ? (int64_t)count : INT32_MAX};
}

// A counter that may wrap has all the values of its type, and one that may stand still never ends.
static double most_tests(Interval values, Interval step) {
  uint64_t span = (uint64_t)values.high - (uint64_t)values.low;
  uint64_t least = step.low > 0 ? (uint64_t)step.low : step.high < 0 ? 0 - (uint64_t)step.high : 0;
  if (values.high < values.low)
    return 1;
  uint64_t steps = span >= INT32_MAX || least == 0 ? INT32_MAX : span / least;
  return (double)steps + 2;
}

static Interval work_out(const Step *step, Interval a, Interval b, Interval c) {
  switch (step->kind) {
  case STEP_BINARY:
    return interval_as(interval_binary(step->op, a, b), step->type);
  case STEP_CONVERT:
    return interval_as(a, step->type);
  case STEP_MIN:
    return interval_min(a, b);
  case STEP_MAX:
    return interval_max(a, b);
  case STEP_CLAMP:
    return interval_as(interval_clamp(a, b, c), step->type);
  case STEP_EITHER:
    return interval_either(a, b);
  case STEP_GIVEN:
    return interval_given(a, step->op, b);
  case STEP_COUNTER:
    return interval_counted(step->type, a, step->op, b, step->test, c);
  case STEP_TURNS:
    return at_most(most_tests(a, c) * (double)b.high);
  case STEP_TOTAL:
    return at_most((double)a.high + (double)b.high);
  default:
    return step->interval;
  }
}

Proof prove_claims(Formula formula, Interval (*input)(const void *call, const Step *step), const void *call) {
  Interval values[MOST_STEPS];
  values[0] = (Interval){0, 0}; // for the operands that a step does not have
  uint64_t proved = 0;
  for (uint32_t i = 0; i < formula.count; i++) {
    const Step *step = &formula.steps[i];
    Interval a = values[step->operands[0]], b = values[step->operands[1]];
    values[i] =
        step->kind == STEP_INPUT ? input(call, step) : work_out(step, a, b, values[step->operands[2]]);
    if (step->kind >= STEP_INDEXES && a.low >= 0 && (step->kind == STEP_INDEXES ? a.high < b.low : b.low > 0))
      proved |= (uint64_t)1 << step->which;
  }
  return (Proof){proved, formula.updates ? values[formula.updates].high : INT32_MAX};
}
