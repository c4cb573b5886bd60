// An instant on the device's clock.
#pragma once

#include "runtime/context.h"

typedef struct {
  Owned owned;
  uint64_t ticks; // valid once owned.last_batch has finished
} Mark;

// After all earlier work, and before all later work. Release it with owned_release.
Mark *mark_record(Context *context, Error *error);

// Waits for both marks.
bool mark_seconds(Context *context, const Mark *from, const Mark *to, double *seconds, Error *error);
