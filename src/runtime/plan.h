// How one call will run, decided from the signature, the sizes and the device's properties.
#pragma once

#include "model/shape.h"
#include "runtime/call.h"

// Why this call does not combine a parameter that the kernel's source would allow.
typedef enum { REASON_NONE, REASON_LIVE, REASON_OVERLAPS, REASON_TOO_LARGE, REASON_TOO_FEW_CELLS } Reason;

typedef struct {
  Shape shape;
  uint32_t group_cells, max_groups; // there is a workgroup for each `group_cells`, up to `max_groups`
  uint32_t groups;                  // the most there can be, when sized on the device
  uint8_t reasons[MAX_PARAMETERS];
} Plan;

// `call` has passed call_check.
void plan_choose(const GpuInfo *device, const Call *call, Plan *plan);
