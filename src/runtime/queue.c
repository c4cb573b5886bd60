#include "runtime/queue.h"

#include "model/records.h"
#include "runtime/transfer.h"

#include <inttypes.h>

bool queue_allocate(Context *context, Resource *queue, Error *error) {
  queue->offset = sizeof(QueueHeader);
  queue->storage = storage_create(context, sizeof(QueueHeader) + resource_bytes(queue), false, error);
  return queue->storage && (queue_set_count(context, queue, 0, error) || resource_abandon(context, queue));
}

bool queue_count(Context *context, Resource *queue, uint32_t *count, Error *error) {
  if (!transfer_read(context, queue->storage, offsetof(QueueHeader, count), sizeof *count, count, error))
    return false;
  queue->known_count = *count;
  return true;
}

bool queue_check_room(const Resource *queue, uint64_t count, Error *error) {
  return count <= queue->length ||
         FAIL(error, ERROR_OVERFLOW, "the queue holds %u items, and %" PRIu64 " were wanted", queue->length,
              count);
}

bool queue_push(Context *context, Resource *queue, const void *item, Error *error) {
  uint32_t count = (uint32_t)queue->known_count;
  return (queue->known_count >= 0 || queue_count(context, queue, &count, error)) &&
         queue_check_room(queue, (uint64_t)count + 1, error) &&
         transfer_write(context, queue->storage, resource_offset(queue, count), queue->type->size, item,
                        error) &&
         queue_set_count(context, queue, count + 1, error);
}

bool queue_set_count(Context *context, Resource *queue, uint32_t count, Error *error) {
  if (!transfer_fill(context, queue->storage, offsetof(QueueHeader, count), sizeof count, &count,
                     sizeof count, error))
    return false;
  queue->known_count = count;
  return true;
}
