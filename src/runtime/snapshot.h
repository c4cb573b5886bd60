// A snapshot is a resource whose storage is a copy in the host's memory. Reading it waits for that copy
// alone.
#pragma once

#include "runtime/resource.h"

// What a snapshot of the resource will hold.
uint64_t snapshot_bytes(const Resource *source);

// Starts the copy, and submits it with the work before it. `source` has storage.
bool snapshot_take(Context *context, const Resource *source, Resource *snapshot, Error *error);
