// The strategies for combining. Each is a file of this folder, with its rule, its cost, its rewrite and its
// line in `explain`. The runtime's planner offers each parameter to them in turn.
#pragma once

#include "gpu/device.h"
#include "model/shape.h"

// Why a call does not combine a parameter that the kernel's source would allow.
typedef enum {
  REASON_NONE,
  REASON_UNSUITED, // the strategy is for other parameters
  REASON_LIVE,
  REASON_OVERLAPS,
  REASON_TOO_LARGE,
  REASON_TOO_FEW_CELLS,
} Reason;

// A call as it is being planned.
typedef struct {
  const GpuInfo *device;
  const Signature *signature;
  Shape *shape;
  uint32_t cells;
  bool fills_device;
  uint32_t claimants; // parameters that may yet want shared memory, this one included

  // The strategies keep these.
  uint64_t shared_left;
  uint64_t shared_slots; // that each workgroup zeroes and merges
  bool merges;           // larger workgroups have less to do
  bool wants_largest_groups, wants_small_groups;
} Room;

enum {
  // A workgroup runs this many cells for each shared slot, which pays for zeroing and merging it.
  CELLS_PER_SLOT = 4,
  MERGING_THREADS = 512,
};

// If the strategy suits, it takes its memory and sets its part of the shape. `length` is the argument's.
Reason try_strategy(Strategy strategy, Room *room, const Parameter *parameter, uint32_t length,
                    ParameterShape *shape);

// Spends the shared memory that is left on copies of a parameter's slots.
void replicate_slots(Room *room, const Parameter *parameter, ParameterShape *shape);

const char *strategy_name(Strategy strategy);

// Why all or some of an atomic or a queue is not combined; or NULL.
const char *combining_obstacle(const Parameter *parameter, const ParameterShape *shape, Reason reason);

// What the call does with an atomic or a queue, in words.
enum { EXPLANATION_SIZE = 1024 };
void explain_combining(const Parameter *parameter, const ParameterShape *shape, Reason reason,
                       char line[EXPLANATION_SIZE]);
