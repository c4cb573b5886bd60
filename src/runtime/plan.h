// How one call will run, decided from the signature, the sizes and the device's properties.
#pragma once

#include "runtime/call.h"

#include <stddef.h>

typedef enum { PLAN_PLAIN, PLAN_COMBINED, PLAN_DEBUG } PlanKind;

typedef enum {
  STRATEGY_DIRECT,   // as written
  STRATEGY_REGISTER, // a scalar: in a register, then the subgroup, then the workgroup
  STRATEGY_BINS,     // an array: all of it in shared memory
  STRATEGY_CACHE,    // an array too large for that: the first elements to be hit get the shared slots
  STRATEGY_STAGE,    // a queue: pushes gather in shared memory
} Strategy;

// Why this call does not combine a parameter that the kernel's source would allow.
typedef enum { REASON_NONE, REASON_LIVE, REASON_OVERLAPS, REASON_TOO_LARGE, REASON_TOO_FEW_CELLS } Reason;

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
  uint8_t kind;
  uint8_t dimensions;
  bool sized_on_device;
  bool same_lengths; // see Call
  bool many_cells;   // for each invocation
  uint8_t width;     // cells in one wide load
  uint8_t unroll;    // loads in flight for each invocation
  uint16_t threads;
  uint16_t tile[3];
  ParameterShape parameters[MAX_PARAMETERS];
} Shape;

// How many leading bytes of a Shape count. Their padding is zero, so they can be compared.
static inline size_t shape_size(const Signature *signature) {
  return offsetof(Shape, parameters) + signature->parameter_count * sizeof(ParameterShape);
}

typedef struct {
  Shape shape;
  uint32_t group_cells, max_groups; // there is a workgroup for each `group_cells`, up to `max_groups`
  uint32_t groups;                  // the most there can be, when sized on the device
  uint8_t reasons[MAX_PARAMETERS];
} Plan;

// `call` has passed call_check.
void plan_choose(const GpuInfo *device, const Call *call, Plan *plan);
