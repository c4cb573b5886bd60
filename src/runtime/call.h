// One dispatch as the program asked for it, and safe mode's rules on it.
#pragma once

#include "model/shape.h"
#include "runtime/resource.h"

typedef struct {
  uint32_t size[3];
  uint32_t tile[3]; // zeros for the default
  int dimensions;
} Space;

typedef enum { RUN_SAFE, RUN_UNCHECKED, RUN_DEBUG, RUN_REHEARSAL } RunMode;

typedef struct {
  const Signature *signature;
  RunMode mode;
  Space space;
  const Resource *sized_by; // a queue or an integer atomic, which replaces space.size[0]
  bool same_lengths;        // the kernel must check that other per-cell arguments are as long as that queue
  Resource *arguments[MAX_PARAMETERS]; // NULL for a uniform whose value is in the block, and for what is idle

  // Set by call_check.
  uint32_t tile[3];
  uint32_t cells; // the most there can be, when sized on the device
  uint8_t sharing[MAX_PARAMETERS];

  uint64_t counted_updates; // by a rehearsal; or UINT64_MAX
  uint64_t ledger_room;     // updates that its ledgers are to have room for, if that is more than it makes

  _Alignas(8) uint8_t block[MAX_ARGUMENT_BYTES];
} Call;

// The resources that a parameter takes, in words.
const char *call_expected(const Parameter *parameter);

// Fails unless the argument has a shape of so many axes.
bool call_check_axes(const char *owner, const char *name, uint32_t axes, const Resource *argument,
                     Error *error);

// A cell for each element. A kernel that names y or z gets the vec's shape.
Space call_space_of(const Signature *signature, const Resource *vec);

// Sets the space to the common length of the per-cell arguments. Beside a queue, an `out` vec may be longer:
// it is room for the results of however many items there are.
bool call_infer_space(Call *call, Error *error);

// All that the kernel can touch through an argument.
Range call_range(const Call *call, uint32_t argument);

// Changes nothing but `call`. A shader's arguments have been checked already: see shader.h.
bool call_check(const GpuInfo *device, Call *call, Error *error);
