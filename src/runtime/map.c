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

static bool create_storage(Context *context, Resource *map, Error *error) {
  // At most half full, probes stay short.
  map->length = 2U << log2_up(larger(map->capacity, 8));
  map->offset = key_offset(map, map->length) + sizeof(MapMiddle);
  map->storage = storage_create(context, resource_offset(map, map->length + 2), false, error);
  return map->storage != NULL;
}

bool map_allocate(Context *context, Resource *map, const void *initial, Error *error) {
  if (!create_storage(context, map, error))
    return false;
  return (empty_keys(context, map, error) &&
          transfer_fill(context, map->storage, map->offset, map->storage->size - map->offset, initial,
                        map->type->size, error)) ||
         resource_abandon(context, map);
}

bool map_copy_keys(Context *context, const Resource *source, Resource *map, Error *error) {
  return create_storage(context, map, error) &&
         (transfer_copy(context, map->storage, 0, source->storage, 0, map->offset, error) ||
          resource_abandon(context, map));
}

static void view_as_vec(const Resource *map, uint64_t offset, const Type *type, uint32_t length,
                        Resource *view) {
  *view = (Resource){
      .kind = RESOURCE_VEC, .storage = map->storage, .type = type, .offset = offset, .length = length};
  map->storage->owned.references++;
}

void map_view_keys(const Resource *map, Resource *view) {
  view_as_vec(map, key_offset(map, 0), type_integer(NUMBER_UNSIGNED, map->key_type->size), map->length + 1,
              view);
}

void map_view_values(const Resource *map, Resource *view) {
  view_as_vec(map, map->offset, map->type, map->length + 2, view);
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

typedef struct {
  uint64_t held; // what a slot holds for the key
  uint32_t slot; // where the key is; or else where it would go, unless the map is full
  bool is_found;
} Search;

static bool search_for(Context *context, const Resource *map, const void *key, Search *search, Error *error) {
  uint32_t key_size = map->key_type->size, probes = 1;
  *search = (Search){.slot = map->length};
  if (!is_empty(map, key)) {
    memcpy(&search->held, key, key_size);
    search->slot = mix((uint32_t)search->held ^ mix((uint32_t)(search->held >> 32))) & (map->length - 1);
    probes = map->length;
  }
  for (; probes > 0; probes--, search->slot = (search->slot + 1) & (map->length - 1)) {
    uint64_t held = 0;
    if (!transfer_read(context, map->storage, key_offset(map, search->slot), key_size, &held, error))
      return false;
    search->is_found = held == search->held;
    if (search->is_found || is_empty(map, &held))
      break;
  }
  return true;
}

bool map_get(Context *context, const Resource *map, const void *key, void *value, bool *found, Error *error) {
  Search search;
  if (!search_for(context, map, key, &search, error))
    return false;
  *found = search.is_found;
  return !*found || transfer_read(context, map->storage, resource_offset(map, search.slot), map->type->size,
                                  value, error);
}

// It allocates nothing, and so cannot fail once there is room for its command.
static bool write_word(Context *context, const Resource *map, uint64_t offset, uint32_t word, Error *error) {
  return transfer_fill(context, map->storage, offset, sizeof word, &word, sizeof word, error);
}

static bool add_key(Context *context, const Resource *map, const Search *search, uint32_t count,
                    Error *error) {
  uint64_t at = key_offset(map, search->slot);
  uint64_t has_room = key_offset(map, map->length) + offsetof(MapMiddle, has_room);
  return write_word(context, map, at, (uint32_t)search->held, error) &&
         (map->key_type->size == 4 ||
          write_word(context, map, at + 4, (uint32_t)(search->held >> 32), error)) &&
         write_word(context, map, offsetof(MapHeader, count), count + 1, error) &&
         (count + 1 < map->capacity || write_word(context, map, has_room, 0, error));
}

bool map_set(Context *context, const Resource *map, const void *key, const void *value, Error *error) {
  Search search;
  uint32_t count = 0;
  if (!search_for(context, map, key, &search, error) ||
      (!search.is_found && !map_count(context, map, &count, error)))
    return false;
  if (!search.is_found && count >= map->capacity)
    return FAIL(error, ERROR_OVERFLOW,
                "the map holds %u keys, and this is one too many\nhint: make room with map:reserve(n)",
                map->capacity);
  return context_prepare(context, TRANSFER_STEPS, error) &&
         transfer_write(context, map->storage, resource_offset(map, search.slot), map->type->size, value,
                        error) &&
         (search.is_found || add_key(context, map, &search, count, error));
}

bool map_entry(const Resource *map, const uint8_t *copy, uint32_t slot, Number *key, const uint8_t **value) {
  const uint8_t *held = copy + key_offset(map, slot);
  if (is_empty(map, held))
    return false;
  *key = number_load(map->key_type, slot == map->length ? (const void *)&EMPTY : held);
  *value = copy + resource_offset(map, slot);
  return true;
}
