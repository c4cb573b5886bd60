// All the state of one Lua state's enki. It starts as a shell, and opens a device when first needed.
#pragma once

#include "gpu/pool.h"
#include "gpu/stream.h"
#include "os/exit.h"
#include "runtime/builtin.h"
#include "runtime/fault.h"
#include "runtime/owned.h"
#include "runtime/print.h"
#include "runtime/profile.h"
#include "runtime/stop.h"

typedef struct Storage Storage;

// See streak.h.
typedef struct {
  const void *kernel, *target; // only to tell such calls from others
  uint64_t updates, room;      // that they have made at most, and that the ledger was sized for
  bool is_broken;              // that count has started again
  const GpuPipeline *settling;
  uint32_t size;
  uint8_t arguments[GPU_MAX_PUSH_BYTES]; // that it reads
} Streak;

struct Context {
  // Settings, which take effect when the device opens.
  char wanted_device[GPU_NAME_SIZE]; // empty for the default
  uint64_t memory_limit;             // 0 for the default
  bool (*interrupted)(void *);
  void *interrupted_data;

  Gpu *gpu;
  const GpuInfo *device;
  bool closed;
  ExitWatch exit;
  unsigned known_interrupts; // their count when a wait last saw the end of all work

  GpuPool resources, scratch;
  uint64_t used_bytes; // by resources that the program can reach
  uint64_t held_bytes; // by those, and by dropped ones that work still uses
  uint64_t peak_bytes; // the most that was used at once, since no dropped ones were left
  uint64_t scratch_bytes;
  bool has_new_orphans; // memory has been left to pending vecs: see link.h
  Owned referenced, released;

  uint64_t retired_batch; // finished, and its faults read
  uint64_t epoch;         // counts barriers; see hazard.h
  uint64_t epoch_batch;
  int flow_depth;
  int quiet_depth; // while positive, waits leave faults for a later wait to raise

  FaultLog faults;
  StopLog stops;
  PrintLog prints;
  Profiler profiler;
  Storage *locks;  // made on first use
  Storage *ledger; // all zeros between calls, and kept for the next: see ledger.h
  uint64_t ledger_bytes;
  uint64_t ledger_used_bytes; // `used_bytes` when it was last needed
  Streak streak;
  Builtins builtins;
};

// Opens the device if need be. Every operation that can reach the device starts here.
bool context_enter(Context *context, Error *error);

// Whether releasing is safe: the device is open, and this is the process that opened it.
bool context_is_ours(const Context *context);

// Waits for all work, or after Ctrl-C cancels it. Then it reports what nobody waited for, and frees
// everything. Later calls fail.
void context_close(Context *context);

// Makes room to record commands: see gpu_make_room.
bool context_prepare(Context *context, uint32_t commands, Error *error);

// Launches what a call has recorded, unless a flow will. Having been recorded, the call has taken effect, so
// a driver with no memory does not fail it: the work goes with the next submission, and a wait raises
// instead.
bool context_launch(Context *context, Error *error);

// The same as a flow ends. Its batch is never held, so that waiting for it waits for nothing later.
bool context_launch_flow(Context *context, Error *error);

// Notices finished work, without waiting.
bool context_poll(Context *context, Error *error);

// Waits for a batch, and leaves its faults pending.
bool context_settle(Context *context, uint64_t batch, WaitMode mode, Error *error);

// The wait that users see: if the batch finishes within `seconds`, prints kernel output and raises a fault.
bool context_wait_for(Context *context, uint64_t batch, double seconds, Error *error);

// context_wait_for everything, however long it takes.
bool context_wait(Context *context, Error *error);

// Stops the kernels that have not finished, and waits for what is left. It forgets their later faults.
bool context_cancel(Context *context, Error *error);

void context_drop_ledger(Context *context);

// Waits for all work, and gives all spare memory back to the driver.
bool context_reclaim(Context *context, Error *error);
