#include "runtime/mark.h"

#include "base/numbers.h"
#include "runtime/hazard.h"

#include <math.h>
#include <stdlib.h>

static void destroy(Context *context, Owned *mark) {
  (void)context;
  free(mark);
}

static bool record(Context *context, Mark *mark, Error *error) {
  if (!context->device->features[FEATURE_TIMESTAMPS])
    return FAIL(error, ERROR_LIMIT, "flow:mark needs timestamps, which %s lacks", context->device->name);
  if (!mark)
    return FAIL_HOST_MEMORY(error);
  if (!context_prepare(context, 1, error) || !gpu_record_timestamp(context->gpu, &mark->ticks, error))
    return false;
  hazard_fence(context);
  mark->owned.last_batch = gpu_last_batch(context->gpu);
  owned_adopt(context, &mark->owned, destroy);
  return true;
}

Mark *mark_record(Context *context, Error *error) {
  Mark *mark = calloc(1, sizeof *mark);
  if (record(context, mark, error))
    return mark;
  free(mark);
  return NULL;
}

bool mark_seconds(Context *context, const Mark *from, const Mark *to, double *seconds, Error *error) {
  if (!context_wait_for(context, larger(from->owned.last_batch, to->owned.last_batch), INFINITY, error))
    return false;
  *seconds = (double)(int64_t)(to->ticks - from->ticks) * context->device->seconds_per_tick;
  return true;
}
