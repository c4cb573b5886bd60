// The shape of one call: what the runtime asks the compiler for.
#pragma once

#include "model/signature.h"

typedef enum { PLAN_PLAIN, PLAN_COMBINED, PLAN_DEBUG, PLAN_REHEARSAL } PlanKind;

// Each is a file of compiler/combine.
typedef enum {
  STRATEGY_DIRECT,
  // For updates whose results are ignored.
  STRATEGY_REGISTER,
  STRATEGY_BINS,
  STRATEGY_NARROW,
  STRATEGY_CACHE,
  STRATEGY_RUNS,
  // For pushes.
  STRATEGY_SEQUENCE,
  STRATEGY_STAGE,
  // For results that are used.
  STRATEGY_APPEND,
  STRATEGY_RANK,
  STRATEGY_SUBGROUP,
  STRATEGY_COUNT
} Strategy;

// Scratch memory, all zeros between calls, that a kernel writes in a parameter's place. Further dispatches
// then settle it.
typedef enum {
  LEDGER_NONE,
  LEDGER_DENSE,    // a wide sum for each element
  LEDGER_HASHED,   // the same for those that are touched, and then their keys
  LEDGER_PARTIALS, // what each workgroup has merged
  LEDGER_PUSHES,   // see compiler/combine/sequence.c
} LedgerKind;

// The dispatches of one call, in order. Only ordered pushes need the middle two.
typedef enum { PHASE_CELLS, PHASE_SCAN_CHUNKS, PHASE_SCAN_TOTALS, PHASE_SETTLE, PHASE_COUNT } Phase;

// What else can see an argument while the kernel runs.
typedef enum {
  SHARING_NONE,
  SHARING_ALIKE,   // other arguments, which only accumulate with the same operation
  SHARING_OVERLAP, // other arguments
  SHARING_LIVE,    // the host
} Sharing;

// Room in shared memory.
typedef struct {
  uint16_t count;
  uint16_t replicas; // copies of each, which lanes share out so as not to collide
} Slots;

typedef struct {
  Slots slots, used_slots;
  uint16_t counter_words; // these two are for STRATEGY_NARROW
  uint8_t counter_bits;
  uint8_t strategy, used_strategy;
  uint8_t ledger, sharing;
  bool is_compact; // its ledger has 8 bytes for each sum, though they gather exactly
  bool exact;      // the array's length is its number of slots, so the bounds check can use a constant
  bool aligned;    // its elements are several words each, and start at a multiple of 16 bytes
  bool on_device;  // a uniform comes from an atomic, or a length from a queue
} ParameterShape;

// All that the generated code depends on. Sizes are in buckets, so that few shapes serve all calls.
typedef struct {
  uint64_t proved; // the claims of the signature's formula that hold
  uint8_t kind, phase;
  uint8_t dimensions;
  bool sized_on_device;
  bool same_lengths; // see Call
  bool many_cells;   // for each invocation
  uint8_t width;     // cells in one wide load
  uint8_t unroll;    // loads in flight for each invocation; in a tile, its cells, which are neighbours in y
  uint16_t threads;
  uint16_t tile[3]; // of a workgroup's invocations; zeros if cells run in the order of their indices
  ParameterShape parameters[MAX_PARAMETERS];
} Shape;

enum { COMPACT_SUM_BYTES = 8 };

// Of a ledger of sums or partials, without its keys.
static inline uint32_t entry_bytes(const Parameter *parameter, const ParameterShape *shape) {
  const Gatherable *gatherable = &parameter->gatherable;
  if (shape->ledger == LEDGER_PARTIALS)
    return gatherable->partial_bytes;
  return shape->is_compact ? gatherable->sums * COMPACT_SUM_BYTES : gatherable->sum_bytes;
}

static inline uint32_t step_cells(const Shape *shape) {
  return (uint32_t)shape->width * shape->unroll;
}

static inline void limit_step(Shape *shape, uint32_t most_cells) {
  if (step_cells(shape) <= most_cells)
    return;
  shape->width = shape->width <= most_cells ? shape->width : 1;
  shape->unroll = (uint8_t)(most_cells / shape->width);
}

static inline bool is_staged(const ParameterShape *shape) {
  return shape->strategy == STRATEGY_STAGE || shape->used_strategy == STRATEGY_APPEND;
}

// How many leading bytes of a Shape count. Their padding is zero, so they can be compared.
static inline size_t shape_size(const Signature *signature) {
  return offsetof(Shape, parameters) + signature->parameter_count * sizeof(ParameterShape);
}

// A small shape in which any kernel can run as written.
Shape simple_shape(const Signature *signature, PlanKind kind);

// That of a later phase of a call. It depends on as little as it can, so that few are compiled.
void later_shape(const Signature *signature, const Shape *first, Phase phase, Shape *later);
