#include "base/table.h"

#include <stdbool.h>
#include <string.h>

// FNV-1a, with its high bits folded into the low ones that pick an entry.
static uint32_t hash_of(const unsigned char *key, size_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ key[i]) * 0x100000001b3;
  return (uint32_t)(hash ^ hash >> 32);
}

// The key's entry, or the empty one where it would go.
static TableEntry *probe(const Table *table, const void *key, size_t size, uint32_t hash) {
  for (uint32_t at = hash;; at++) {
    TableEntry *entry = &table->entries[at & (table->capacity - 1)];
    if (!entry->key || (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0))
      return entry;
  }
}

static bool grow(Table *table, Arena *arena) {
  Table grown = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : 8};
  grown.entries = arena_allocate(arena, grown.capacity * sizeof *grown.entries);
  if (!grown.entries)
    return false;
  for (uint32_t i = 0; i < table->capacity; i++) {
    const TableEntry *entry = &table->entries[i];
    if (entry->key)
      *probe(&grown, entry->key, entry->size, entry->hash) = *entry;
  }
  *table = grown;
  return true;
}

void *table_find(const Table *table, const void *key, size_t size) {
  return table->count ? probe(table, key, size, hash_of(key, size))->value : NULL;
}

void **table_slot(Table *table, Arena *arena, const void *key, size_t size) {
  if (2 * table->count >= table->capacity && !grow(table, arena))
    return NULL;
  uint32_t hash = hash_of(key, size);
  TableEntry *entry = probe(table, key, size, hash);
  if (!entry->key) {
    char *copy = arena_allocate(arena, size + 1);
    if (!copy)
      return NULL;
    *entry = (TableEntry){memcpy(copy, key, size), (uint32_t)size, hash, NULL};
    table->count++;
  }
  return &entry->value;
}
