#include "runtime/map.h"

#include "base/numbers.h"
#include "model/records.h"
#include "runtime/transfer.h"

#include <string.h>

static const uint64_t EMPTY = UINT64_MAX;

static uint64_t key_offset(const Resource *map, uint64_t slot) {
  return sizeof(MapHeader) + slot * map->key_type->size;
}

static bool is_empty(const Resource *map, const void *key) {
  return memcmp(key, &EMPTY, map->key_type->size) == 0;
}

static bool empty_keys(Context *context, const Resource *map, Error *error) {
  const MapHeader header = {.capacity = map->capacity};
  return transfer_write(context, map->storage, 0, sizeof header, &header, error) &&
         transfer_fill(context, map->storage, sizeof(MapHeader), map->offset - sizeof(MapHeader), &EMPTY, 4,
                       error);
}

bool map_allocate(Context *context, Resource *map, const void *initial, Error *error) {
  // At most half full, probes stay short.
  map->length = 2U << log2_up(larger(map->capacity, 8));
  map->offset = key_offset(map, map->length) + sizeof(MapMiddle);
  uint64_t size = resource_offset(map, map->length + 2);
  map->storage = storage_create(context, size, false, error);
  if (!map->storage)
    return false;
  return (empty_keys(context, map, error) &&
          transfer_fill(context, map->storage, map->offset, size - map->offset, initial, map->type->size,
                        error)) ||
         resource_abandon(context, map);
}

bool map_clear(Context *context, const Resource *map, Error *error) {
  if (!context_prepare(context, TRANSFER_STEPS, error) || !empty_keys(context, map, error))
    return false;
  // The last value is still `initial`: spread it backwards, doubling.
  uint64_t total = (uint64_t)map->length + 2;
  for (uint64_t done = 1; done < total; done *= 2) {
    uint64_t count = smaller(done, total - done);
    if (!transfer_copy(context, map->storage, resource_offset(map, total - done - count), map->storage,
                       resource_offset(map, total - count), count * map->type->size, error))
      return false;
  }
  return true;
}

bool map_count(Context *context, const Resource *map, uint32_t *count, Error *error) {
  return transfer_read(context, map->storage, offsetof(MapHeader, count), sizeof *count, count, error);
}

// The same as the hash in shaders/support/hash.glsl.
static uint32_t mix(uint32_t x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

bool map_get(Context *context, const Resource *map, const void *key, void *value, bool *found, Error *error) {
  uint32_t key_size = map->key_type->size;
  uint64_t wanted = 0;
  uint32_t slot = map->length, probes = 1;
  if (!is_empty(map, key)) {
    memcpy(&wanted, key, key_size);
    slot = mix((uint32_t)wanted ^ mix((uint32_t)(wanted >> 32))) & (map->length - 1);
    probes = map->length;
  }
  *found = false;
  for (; probes > 0; probes--, slot = (slot + 1) & (map->length - 1)) {
    uint64_t held = 0;
    if (!transfer_read(context, map->storage, key_offset(map, slot), key_size, &held, error))
      return false;
    *found = held == wanted;
    if (*found)
      return transfer_read(context, map->storage, resource_offset(map, slot), map->type->size, value, error);
    if (is_empty(map, &held))
      break;
  }
  return true;
}

bool map_entry(const Resource *map, const uint8_t *copy, uint32_t slot, Number *key, const uint8_t **value) {
  const uint8_t *held = copy + key_offset(map, slot);
  if (is_empty(map, held))
    return false;
  *key = number_load(map->key_type, slot == map->length ? (const void *)&EMPTY : held);
  *value = copy + resource_offset(map, slot);
  return true;
}
