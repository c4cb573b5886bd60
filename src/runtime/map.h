// A hash map in memory, with linear probing. shaders/support/map.glsl is the other side.
//
//   header  a MapHeader
//   keys    one for each slot. All ones marks an empty slot.
//   middle  a MapMiddle. The key that is all ones has the extra slot, which holds 0 when that key is present.
//           `has_room` turns 0 when the map is full; inserts read that, because they would queue up behind
//           one another to read the count.
//   values  slots + 2. Each starts as `initial`, so making a key is one compare-and-swap. The last is never
//           written: it is what a missing key reads.
#pragma once

#include "runtime/resource.h"

// Twice as many slots must still be counted by an `int`.
enum { MAP_MAX_CAPACITY = 1 << 29 };

// Gives storage to a map whose two types and capacity are set.
bool map_allocate(Context *context, Resource *map, const void *initial, Error *error);

// The same for a map with the key type and capacity of `source`. It gets the same keys in the same slots, and
// undefined values.
bool map_copy_keys(Context *context, const Resource *source, Resource *map, Error *error);

// Vecs that share a map's memory: the keys of its slots and of the extra one, as unsigned integers; and all
// its values.
void map_view_keys(const Resource *map, Resource *view);
void map_view_values(const Resource *map, Resource *view);

bool map_clear(Context *context, const Resource *map, Error *error);

// These wait for all earlier work.
bool map_count(Context *context, const Resource *map, uint32_t *count, Error *error);
bool map_get(Context *context, const Resource *map, const void *key, void *value, bool *found, Error *error);
bool map_set(Context *context, const Resource *map, const void *key, const void *value, Error *error);

// In a copy of the map's whole storage: whether `slot`, up to and including `length`, has an entry.
bool map_entry(const Resource *map, const uint8_t *copy, uint32_t slot, Number *key, const uint8_t **value);
