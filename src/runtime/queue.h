// A queue in memory: a QueueHeader, then the items. shaders/support/queue.glsl is the other side.
#pragma once

#include "runtime/resource.h"

// Gives storage to a queue whose type and length are set.
bool queue_allocate(Context *context, Resource *queue, Error *error);

// Waits for all earlier work.
bool queue_count(Context *context, Resource *queue, uint32_t *count, Error *error);

// Waits only if a kernel may have pushed since the count was last known.
bool queue_push(Context *context, Resource *queue, const void *item, Error *error);

// Fails with ERROR_OVERFLOW unless `count` items fit.
bool queue_check_room(const Resource *queue, uint64_t count, Error *error);

bool queue_set_count(Context *context, Resource *queue, uint32_t count, Error *error);
