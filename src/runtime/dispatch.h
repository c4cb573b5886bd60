#pragma once

#include "runtime/kernel.h"

// Records a call that has passed call_check. A failure leaves the program's data as it was.
// `origin` has its file and line set.
bool dispatch_record(Context *context, Kernel *kernel, Variant *variant, Call *call, const Plan *plan,
                     Origin *origin, Error *error);
