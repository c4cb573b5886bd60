#include "runtime/hazard.h"

#include "base/numbers.h"

static bool conflicts(const Context *context, const Access *access) {
  const History *history = &access->storage->history;
  if (history->epoch != context->epoch)
    return false;
  for (AccessKind earlier = 0; earlier < ACCESS_KINDS; earlier++) {
    bool commute = earlier == access->kind && earlier != ACCESS_WRITE &&
                   (earlier == ACCESS_READ || history->operation == access->operation);
    if (!commute && ranges_overlap(history->touched[earlier], access->range))
      return true;
  }
  return false;
}

static void remember(const Context *context, const Access *access) {
  History *history = &access->storage->history;
  if (history->epoch != context->epoch)
    *history = (History){.epoch = context->epoch};
  AccessKind kind = access->kind;
  if (kind == ACCESS_ACCUMULATE) {
    if (history->touched[kind].end == 0)
      history->operation = access->operation;
    else if (history->operation != access->operation)
      kind = ACCESS_WRITE;
  }
  Range *hull = &history->touched[kind];
  hull->start = hull->end == 0 ? access->range.start : smaller(hull->start, access->range.start);
  hull->end = larger(hull->end, access->range.end);
  access->storage->owned.last_batch = context->epoch_batch;
  if (kind != ACCESS_READ && access->storage->block.span.host)
    gpu_expose_to_host(context->gpu);
}

// A batch ends with a barrier, so a new one starts clean. Returns whether this is a new one.
static bool follow_batch(Context *context) {
  uint64_t batch = gpu_last_batch(context->gpu);
  if (context->epoch_batch == batch)
    return false;
  context->epoch_batch = batch;
  context->epoch++;
  return true;
}

void hazard_fence(Context *context) {
  if (follow_batch(context))
    return;
  gpu_record_barrier(context->gpu);
  context->epoch++;
}

void hazard_order(Context *context, const Access *accesses, uint32_t count) {
  follow_batch(context);
  for (uint32_t i = 0; i < count; i++) {
    if (conflicts(context, &accesses[i])) {
      hazard_fence(context);
      break;
    }
  }
  for (uint32_t i = 0; i < count; i++)
    remember(context, &accesses[i]);
}
