// The one queue of a device. Commands gather in the open batch; batches are numbered from 1 and finish in
// order. Each ends with a barrier, so a later batch sees all its writes.
#pragma once

#include "gpu/buffer.h"

typedef struct GpuPipeline GpuPipeline;

// What may be unfinished at once. Past either bound gpu_make_room waits, which keeps an endless flow in
// bounded memory.
enum { GPU_MAX_BATCHES = 256, GPU_MAX_UNFINISHED_COMMANDS = 16384 };

// A batch this large is submitted, so that the device works while the host records the next.
enum { GPU_BATCH_COMMANDS = 1024 };

// In one command. Drivers have been known to keep transfer sizes in 32 bits.
enum { GPU_LARGEST_TRANSFER = 1 << 30 };

// Called during long waits; returning true ends the wait with ERROR_INTERRUPTED.
void gpu_set_interrupt_check(Gpu *gpu, bool (*interrupted)(void *), void *data);

// Opens a batch, which the gpu_record_ functions need. May submit and wait. Until that many commands have
// been recorded, or the batch is submitted, further calls for fewer do nothing, and so cannot fail.
bool gpu_make_room(Gpu *gpu, uint32_t commands, Error *error);

// The number of the last batch that has any commands, open or not.
uint64_t gpu_last_batch(const Gpu *gpu);

// The last batch known to have finished. Only gpu_poll, gpu_launch, gpu_wait and gpu_make_room advance it.
uint64_t gpu_completed(const Gpu *gpu);

// Those recorded, and not known to have finished.
uint32_t gpu_unfinished_commands(const Gpu *gpu);

// Says how long the next command may take. A batch is submitted in parts, and this starts a new one rather
// than let a part pass GpuInfo's part_seconds. Fills and copies do it themselves.
void gpu_expect(Gpu *gpu, double seconds);
void gpu_expect_transfer(Gpu *gpu, uint64_t size);

// Says that the next command may wait for the host, however short its other runs were.
void gpu_expect_host(Gpu *gpu);
// Whether such a command is not known to have finished.
bool gpu_may_await_host(const Gpu *gpu);

// Says that the open batch writes mapped memory. Only then does the host see its writes after a wait, because
// that costs 1.5 µs on NVIDIA.
void gpu_expose_to_host(Gpu *gpu);

// Later commands wait for earlier ones, and see their writes.
void gpu_record_barrier(Gpu *gpu);
// `to` and `size` are multiples of 4, and `size` is not 0.
void gpu_record_fill(Gpu *gpu, GpuSpan to, uint64_t size, uint32_t word);
// The two ranges do not overlap.
void gpu_record_copy(Gpu *gpu, GpuSpan to, GpuSpan from, uint64_t size);
// Runs at least `groups` workgroups, folded into rows of GPU_GROUPS_PER_ROW.
void gpu_record_dispatch(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size,
                         uint32_t groups);
// The same, between two barriers, but only as the next command or timestamp comes or the batch ends. Until
// then it can be withdrawn, to come after more work. `bytes` are what it moves.
void gpu_put_off(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size, uint32_t groups,
                 uint64_t bytes);
bool gpu_has_put_off(const Gpu *gpu);
void gpu_withdraw(Gpu *gpu);
// `groups` holds the three counts when the command runs.
void gpu_record_indirect(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size,
                         GpuSpan groups);
// The same for counts that only the host writes, which needs no barrier.
void gpu_record_gated(Gpu *gpu, const GpuPipeline *pipeline, const void *push, uint32_t push_size,
                      GpuSpan groups);
// `*ticks` is written when the batch is seen to have finished, and must live until then. gpu_make_room leaves
// room for six, and only a batch's first can fail.
bool gpu_record_timestamp(Gpu *gpu, uint64_t *ticks, Error *error);
// The same after an earlier one in the batch. It leaves a dispatch put off, and follows that, or takes its
// place if it is withdrawn.
void gpu_record_closing_timestamp(Gpu *gpu, uint64_t *ticks);

// The most that Vulkan guarantees in one dimension.
enum { GPU_GROUPS_PER_ROW = 65535 };

// The three counts that gpu_record_dispatch would use.
void gpu_fold_groups(uint32_t groups, uint32_t counts[3]);

// Submits the open batch, if any. After a failure that did not lose the device, the next call tries again.
bool gpu_submit(Gpu *gpu, Error *error);

// The same, but short work may be held for a fraction of a millisecond while the device is busy. It needs no
// further call to start.
bool gpu_launch(Gpu *gpu, Error *error);

// Keeps a held batch open for more commands, where gpu_make_room would submit it. Returns whether there was
// one, which the caller must then launch or submit.
bool gpu_resume(Gpu *gpu);

bool gpu_poll(Gpu *gpu, Error *error);

typedef enum { WAIT_INTERRUPTIBLE, WAIT_TO_THE_END } WaitMode;

// Returns true also when `seconds`, which may be infinite, run out first: see gpu_completed.
bool gpu_wait(Gpu *gpu, uint64_t batch, double seconds, WaitMode mode, Error *error);

// Waits for all submitted batches, as the process ends. Any thread may call it.
void gpu_drain(Gpu *gpu);

// Also waits for the first parts of a batch whose submission failed.
void gpu_wait_idle(Gpu *gpu);
