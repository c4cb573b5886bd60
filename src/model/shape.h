// The shape of one call: what the runtime asks the compiler for.
#pragma once

#include "model/signature.h"

typedef enum { PLAN_PLAIN, PLAN_COMBINED, PLAN_DEBUG } PlanKind;

typedef enum {
  STRATEGY_DIRECT,   // as written
  STRATEGY_REGISTER, // a scalar: in a register, then the subgroup, then the workgroup
  STRATEGY_BINS,     // an array: all of it in shared memory
  STRATEGY_CACHE,    // an array too large for that: the first elements to be hit get the shared slots
  STRATEGY_STAGE,    // a queue: pushes gather in shared memory
} Strategy;

typedef struct {
  uint8_t strategy;
  uint8_t slots_log2;
  uint8_t replicas_log2; // copies of each bin, which lanes share out so as not to collide
  bool exact;            // the array's length is its number of slots, so the bounds check can use a constant
  bool aligned;          // its elements are several words each, and start at a multiple of 16 bytes
  bool on_device;        // a uniform comes from an atomic, or a length from a queue
} ParameterShape;

// All that the generated code depends on. Sizes are in buckets, so that few shapes serve all calls.
typedef struct {
  uint64_t proved; // the claims of the signature's formula that hold
  uint8_t kind;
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

// How many leading bytes of a Shape count. Their padding is zero, so they can be compared.
static inline size_t shape_size(const Signature *signature) {
  return offsetof(Shape, parameters) + signature->parameter_count * sizeof(ParameterShape);
}

// A small shape in which any kernel can run as written.
Shape simple_shape(const Signature *signature, PlanKind kind);
