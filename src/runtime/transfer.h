// Bytes to, from and within device memory, all in program order. Callers check the ranges. An operation that
// fails has written nothing.
#pragma once

#include "runtime/storage.h"

// Room for all the commands of an operation that takes many. Made before its first, it keeps a failure, or
// Ctrl-C, from leaving the operation half done.
enum { TRANSFER_STEPS = 256 };

// Waits for all earlier work, and raises its faults. For a snapshot, that is the work before it was taken.
bool transfer_read(Context *context, Storage *from, uint64_t offset, uint64_t size, void *bytes,
                   Error *error);

// The same, but it leaves the faults for the program's own wait.
bool transfer_read_quietly(Context *context, Storage *from, uint64_t offset, uint64_t size, void *bytes,
                           Error *error);

// The wait of transfer_read alone, after which the caller reads mapped memory itself.
bool transfer_await_mapped(Context *context, Storage *from, uint64_t offset, uint64_t size, Error *error);

// Starts to fill a snapshot's storage.
bool transfer_snapshot(Context *context, Storage *to, Storage *from, uint64_t offset, Error *error);

// `bytes` may be reused on return. Only a write of over 32 MiB waits for earlier work.
bool transfer_write(Context *context, Storage *to, uint64_t offset, uint64_t size, const void *bytes,
                    Error *error);

// The same for all of a new storage, which a failure may leave partly written. That spares a copy.
bool transfer_initialize(Context *context, Storage *to, const void *bytes, Error *error);

// `size` is a multiple of `pattern_size`.
bool transfer_fill(Context *context, Storage *to, uint64_t offset, uint64_t size, const void *pattern,
                   uint32_t pattern_size, Error *error);

// Zeroes the whole storage.
bool transfer_zero(Context *context, Storage *to, Error *error);

// The ranges may overlap.
bool transfer_copy(Context *context, Storage *to, uint64_t to_offset, Storage *from, uint64_t from_offset,
                   uint64_t size, Error *error);
