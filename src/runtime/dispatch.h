#pragma once

#include "runtime/kernel.h"

// Plans a call that has passed call_check, compiles what is new of it, and records it. A failure leaves the
// program's data as it was. `origin` has its file and line set.
bool dispatch_record(Context *context, Kernel *kernel, Call *call, Origin *origin, Error *error);
