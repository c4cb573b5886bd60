// Calls in a row, of one kernel on the same sums, leave their ledgers unsettled until the last. Such a streak
// has no barriers, and settles once.
#pragma once

#include "runtime/plan.h"

// Gives whether a call's settling may be put off. If so, it chooses its ledgers again, with the streak's
// room, or more if that is full.
bool streak_follow(Context *context, const void *kernel, Call *call, Plan *plan);

// Once a call is bound: whether the settling that has been put off is the same as its own. Either way the
// streak is now this call's.
bool streak_joins(Context *context, const Call *call, const Plan *plan, const GpuPipeline *settling);
