// Ledgers: see LedgerKind. Those of one call lie side by side in one storage, which the context keeps for the
// next.
#pragma once

#include "runtime/plan.h"

// Whether each workgroup adds to each of a parameter's sums once, in doubles.
static inline bool merges_wide_sums(const Parameter *parameter, const ParameterShape *shape) {
  return (shape->strategy == STRATEGY_REGISTER || shape->strategy == STRATEGY_BINS) &&
         !parameter->gatherable.is_exact;
}

// Completes a plan with its ledgers and its phases.
void ledger_choose(const GpuInfo *device, const Call *call, Plan *plan);

// Of the whole call. With no bound, this is more than any parameter has elements.
uint64_t most_updates(const Call *call, const Plan *plan);

// A ledger is sized for the most updates that a call can make, which may be far more than it does. If that
// makes it very large, these say what is worth a wait: reading the size of a space that is on the device, and
// counting the updates in a rehearsal.
bool ledger_wants_size(const Context *context, const Call *call, const Plan *plan);
bool ledger_wants_rehearsal(const Context *context, const Call *call, const Plan *plan);

typedef struct {
  GpuSpan span;
  uint64_t bytes;
  uint64_t dirty_bytes;         // from the start, which the last phase does not leave as zeros
  uint32_t groups[PHASE_COUNT]; // for each later phase
} Ledgers;

// Makes the context's ledger large enough, and writes each parameter's LedgerArguments. `groups` will run the
// cells.
bool ledger_bind(Context *context, Call *call, const Plan *plan, uint32_t groups, Ledgers *ledgers,
                 Error *error);
