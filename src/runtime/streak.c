#include "runtime/streak.h"

#include "base/numbers.h"
#include "model/records.h"
#include "runtime/ledger.h"

#include <string.h>

// A reproducible sum is rounded after each call. Sums that others can see may not lag. And an earlier call's
// keys must get a map's room first. Gives the storage of the first sums, or NULL.
static const Storage *sums_that_may_wait(const Call *call, const Plan *plan) {
  const Signature *signature = call->signature;
  const Storage *first = NULL;
  if (signature->is_reproducible || signature->argument_bytes > GPU_MAX_PUSH_BYTES ||
      call->mode == RUN_REHEARSAL)
    return NULL;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    if (!parameter->ledger_offset)
      continue;
    if (parameter->gatherable.partial_bytes > 0 || plan->shape.parameters[i].sharing ||
        !parameter->gatherable.is_complete || parameter->key_type)
      return NULL;
    first = first ? first : call->arguments[i]->storage;
  }
  return first;
}

bool streak_follow(Context *context, const void *kernel, Call *call, Plan *plan) {
  enum { GROWTH = 16 };
  Streak *streak = &context->streak;
  const Storage *target = sums_that_may_wait(call, plan);
  if (!target)
    return false;
  bool is_alike = streak->kernel == kernel && streak->target == target,
       is_open = is_alike && gpu_has_put_off(context->gpu);
  // Calls that need no ledger still need a barrier each, which a streak would save.
  bool repeats = is_alike && context->flow_depth > 0 && target->history.epoch == context->epoch;
  streak->kernel = kernel;
  streak->target = target;
  if (!plan->phases && !is_open && !repeats)
    return false;
  uint64_t own = smaller(most_updates(call, plan), UINT32_MAX);
  streak->room = is_open ? streak->room : 0;
  if (streak->updates + own > streak->room) {
    streak->room = smaller((uint64_t)1 << log2_up(larger(own, GROWTH * streak->room)), UINT32_MAX);
    streak->updates = 0;
    streak->is_broken = true;
  }
  streak->updates += own;
  call->ledger_room = larger(streak->room, 1);
  ledger_choose(context->device, call, plan);
  return true;
}

bool streak_joins(Context *context, const Call *call, const Plan *plan, const GpuPipeline *settling) {
  Streak *streak = &context->streak;
  uint8_t arguments[GPU_MAX_PUSH_BYTES];
  uint32_t size = 0;
  bool is_hashed = false;
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    const Parameter *parameter = &call->signature->parameters[i];
    uint32_t own = plan->shape.parameters[i].ledger
                       ? parameter->ledger_offset + (uint32_t)sizeof(LedgerArguments) - parameter->offset
                       : 0;
    memcpy(arguments + size, call->block + parameter->offset, own);
    size += own;
    is_hashed |= plan->shape.parameters[i].ledger == LEDGER_HASHED;
  }
  bool joins = gpu_has_put_off(context->gpu) && !(is_hashed && streak->is_broken) &&
               streak->settling == settling && streak->size == size &&
               memcmp(streak->arguments, arguments, size) == 0;
  streak->is_broken = false;
  streak->settling = settling;
  streak->size = size;
  memcpy(streak->arguments, arguments, size);
  return joins;
}
