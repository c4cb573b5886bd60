// The one place that decides barriers. Each storage remembers the ranges touched in the current epoch, and
// a barrier starts a new epoch, which forgets them all at once.
#pragma once

#include "runtime/storage.h"

typedef struct {
  Storage *storage;
  Range range;
  AccessKind kind;
  // For ACCESS_ACCUMULATE: accesses that give the same value here commute, so they need no order.
  uint64_t operation;
} Access;

static inline bool ranges_overlap(Range a, Range b) {
  return a.start < b.end && b.start < a.end && a.start < a.end && b.start < b.end;
}

// Call before recording a command, with all that it touches. Keeps that memory alive until it has run, and
// lets the host see what it writes to mapped memory.
void hazard_order(Context *context, const Access *accesses, uint32_t count);

// A barrier whatever the history, if any command may still be running.
void hazard_fence(Context *context);
