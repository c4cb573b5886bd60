// How one call will run, decided from the signature, the sizes and the device's properties.
#pragma once

#include "compiler/combine/strategy.h"
#include "runtime/call.h"

typedef struct {
  Shape shape;
  uint32_t group_cells, max_groups; // there is a workgroup for each `group_cells`, up to `max_groups`
  uint32_t groups;                  // the most there can be, when sized on the device
  uint32_t cell_updates;            // atomic operations and pushes, in one cell at most; INT32_MAX if unknown
  uint8_t phases;                   // a bit for each Phase after the first
  uint8_t reasons[MAX_PARAMETERS];
} Plan;

// `call` has passed call_check.
void plan_choose(const GpuInfo *device, const Call *call, Plan *plan);
