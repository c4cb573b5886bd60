#include "runtime/ledger.h"

#include "base/numbers.h"
#include "model/records.h"
#include "runtime/transfer.h"

#include <string.h>

enum {
  // Settling this much takes no longer than settling nothing.
  SMALL_BYTES = 65536,
  // So few workgroups take turns at a lock sooner than a second dispatch starts.
  FEW_GROUPS = 4,
  // Past this, a sum that need not be exact gives up the quicker updates of an exact one.
  LARGEST_EXACT_BYTES = 64 << 20,
  ALIGNMENT = 256,
};

// With those that whole tiles add.
static uint64_t running_cells(const Call *call) {
  const uint32_t *size = call->space.size, *tile = call->tile;
  if (!call->signature->tiled)
    return call->cells;
  return round_up(call->sized_by ? call->cells : size[0], tile[0]) * round_up(size[1], tile[1]) *
         round_up(size[2], tile[2]);
}

uint64_t most_updates(const Call *call, const Plan *plan) {
  return smaller(smaller(running_cells(call), INT32_MAX) * plan->cell_updates, call->counted_updates);
}

static uint64_t dense_entries(const Parameter *parameter, const Resource *argument) {
  return parameter->gatherable.is_fixed ? 1 : (uint64_t)argument->length + (parameter->key_type != NULL);
}

static uint64_t hashed_entries(const Call *call, const Plan *plan) {
  return (uint64_t)2 << log2_up(smaller(larger(most_updates(call, plan), call->ledger_room), UINT32_MAX));
}

static LedgerKind sums_ledger(const Call *call, const Plan *plan, uint32_t i) {
  const Parameter *parameter = &call->signature->parameters[i];
  const ParameterShape *shape = &plan->shape.parameters[i];
  // Another argument may read it, and then it must be added as written.
  if (shape->sharing == SHARING_OVERLAP || (shape->sharing && parameter->gatherable.splits_updates))
    return LEDGER_NONE;
  // Then there is only one rounding anyway.
  if (!parameter->gatherable.is_exact && call->ledger_room == 0 &&
      (shape->strategy == STRATEGY_DIRECT
           ? most_updates(call, plan) <= 1
           : merges_wide_sums(parameter, shape) && plan->groups == 1 && call->cells <= plan->group_cells))
    return LEDGER_NONE;
  uint64_t bytes = parameter->gatherable.sum_bytes,
           dense = dense_entries(parameter, call->arguments[i]) * bytes;
  // Finding an entry costs as much again as updating it.
  return dense > SMALL_BYTES && 2 * hashed_entries(call, plan) * (bytes + sizeof(uint32_t)) < dense
             ? LEDGER_HASHED
             : LEDGER_DENSE;
}

// Gives its bytes, as the files of shaders/support lay them out.
static uint64_t measure(const Call *call, const Plan *plan, uint32_t i, uint32_t groups,
                        LedgerArguments *ledger) {
  const Parameter *parameter = &call->signature->parameters[i];
  const ParameterShape *shape = &plan->shape.parameters[i];
  switch (shape->ledger) {
  case LEDGER_DENSE:
    ledger->entries = (uint32_t)dense_entries(parameter, call->arguments[i]);
    return (uint64_t)ledger->entries * entry_bytes(parameter, shape);
  case LEDGER_HASHED:
    ledger->entries = (uint32_t)hashed_entries(call, plan);
    return ledger->entries * (entry_bytes(parameter, shape) + sizeof(uint32_t));
  case LEDGER_PARTIALS:
    ledger->entries = groups;
    return (uint64_t)groups * entry_bytes(parameter, shape);
  default:
    ledger->entries = (uint32_t)smaller(call->arguments[i]->length, larger(most_updates(call, plan), 1));
    ledger->cells = (uint32_t)round_up(larger(running_cells(call), 1), SCANNED_CELLS);
    return (uint64_t)ledger->entries * (2 * sizeof(uint32_t) + parameter->type->size) +
           ((uint64_t)ledger->cells + ledger->cells / SCANNED_CELLS + 2) * sizeof(uint32_t);
  }
}

static void choose_for_sums(const GpuInfo *device, const Call *call, Plan *plan, uint32_t i) {
  ParameterShape *shape = &plan->shape.parameters[i];
  shape->ledger = sums_ledger(call, plan, i);
  shape->is_compact = false;
  bool can_be_compact = call->signature->parameters[i].gatherable.is_exact &&
                        !call->signature->is_reproducible &&
                        (device->features[FEATURE_INT64_ATOMICS] || device->features[FEATURE_FENCES]);
  shape->is_compact = shape->ledger && can_be_compact &&
                      measure(call, plan, i, 0, &(LedgerArguments){0}) > LARGEST_EXACT_BYTES;
}

void ledger_choose(const GpuInfo *device, const Call *call, Plan *plan) {
  plan->phases = 0;
  for (uint32_t i = 0; call->mode != RUN_REHEARSAL && i < call->signature->parameter_count; i++) {
    const Gatherable *gatherable = &call->signature->parameters[i].gatherable;
    ParameterShape *shape = &plan->shape.parameters[i];
    if (gatherable->sum_bytes > 0)
      choose_for_sums(device, call, plan, i);
    else if (gatherable->partial_bytes > 0 && gatherable->is_complete &&
             shape->strategy == STRATEGY_REGISTER && !device->is_cpu && plan->groups > FEW_GROUPS)
      shape->ledger = LEDGER_PARTIALS;
    plan->phases |= (shape->ledger ? 1 << PHASE_SETTLE : 0) |
                    (shape->ledger == LEDGER_PUSHES ? 1 << PHASE_SCAN_CHUNKS | 1 << PHASE_SCAN_TOTALS : 0);
  }
}

// Their bytes, if they are so large that it is worth a wait to learn whether they need be; or else 0.
static uint64_t excessive_bytes(const Context *context, const Call *call, const Plan *plan) {
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    if (call->sharing[i] == SHARING_LIVE)
      return 0;
    bytes +=
        plan->shape.parameters[i].ledger ? measure(call, plan, i, plan->groups, &(LedgerArguments){0}) : 0;
  }
  return bytes > (context->device->is_cpu ? 16 : 256) * MIB && !gpu_may_await_host(context->gpu) ? bytes : 0;
}

bool ledger_wants_size(const Context *context, const Call *call, const Plan *plan) {
  return call->sized_by && !call->sized_by->live && excessive_bytes(context, call, plan) > 0;
}

bool ledger_wants_rehearsal(const Context *context, const Call *call, const Plan *plan) {
  // With less for each cell, the cells' own work is in proportion to the ledger.
  enum { BYTES_FOR_A_CELL = 512 };
  if (plan->cell_updates < INT32_MAX || !call->signature->can_rehearse)
    return false;
  for (uint32_t i = 0; i < call->signature->parameter_count; i++)
    if (plan->shape.parameters[i].sharing == SHARING_OVERLAP)
      return false;
  return excessive_bytes(context, call, plan) > running_cells(call) * BYTES_FOR_A_CELL;
}

// Each entry takes a few loads, one after another, so a GPU spreads them over all its invocations. Partials
// are the exception, since each workgroup ends at the lock.
static uint32_t settling_groups(const GpuInfo *device, LedgerKind kind, uint32_t entries) {
  uint64_t spread =
      device->is_cpu || kind == LEDGER_PARTIALS ? 0 : smaller(entries, device->resident_threads);
  return (uint32_t)divide_up(larger(spread, divide_up(entries, SETTLED_EACH)), SETTLING_THREADS);
}

static bool reserve(Context *context, uint64_t bytes, Error *error) {
  if (bytes > context->ledger_bytes) {
    // Doubling spares a loop of growing calls from making one each time.
    bytes = larger(bytes, smaller(larger(2 * context->ledger_bytes, SMALL_BYTES), 16 * MIB));
    context_drop_ledger(context);
    Storage *ledger = storage_scratch(context, MEMORY_DEVICE, bytes, error);
    if (!ledger || !transfer_zero(context, ledger, error)) {
      storage_release(context, ledger);
      return false;
    }
    context->ledger = ledger;
    context->ledger_bytes = bytes;
  }
  if (bytes > context->ledger_bytes / 2)
    context->ledger_used_bytes = context->used_bytes;
  return true;
}

bool ledger_bind(Context *context, Call *call, const Plan *plan, uint32_t groups, Ledgers *ledgers,
                 Error *error) {
  const Signature *signature = call->signature;
  LedgerArguments all[MAX_PARAMETERS];
  *ledgers = (Ledgers){.groups = {[PHASE_SCAN_TOTALS] = 1, [PHASE_SETTLE] = 1}};
  if (plan->phases >> PHASE_SCAN_CHUNKS & 1 && running_cells(call) > UINT32_MAX - SCANNED_CELLS)
    return FAIL(error, ERROR_LIMIT, "%s cannot number so many cells, to put their pushes in order",
                signature->name);
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    LedgerKind kind = plan->shape.parameters[i].ledger;
    if (!kind)
      continue;
    all[i] = (LedgerArguments){.address = ledgers->bytes};
    ledgers->bytes += round_up(larger(measure(call, plan, i, groups, &all[i]), 1), ALIGNMENT);
    uint32_t *settling = &ledgers->groups[PHASE_SETTLE];
    *settling = (uint32_t)larger(*settling, settling_groups(context->device, kind, all[i].entries));
    if (kind == LEDGER_PUSHES) {
      ledgers->groups[PHASE_SCAN_CHUNKS] = all[i].cells / SCANNED_CELLS;
      ledgers->dirty_bytes = ledgers->bytes;
    }
  }
  if (!reserve(context, ledgers->bytes, error))
    return false;
  ledgers->span = context->ledger->block.span;
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    if (plan->shape.parameters[i].ledger) {
      all[i].address += ledgers->span.address;
      memcpy(call->block + signature->parameters[i].ledger_offset, &all[i], sizeof all[i]);
    }
  return true;
}
