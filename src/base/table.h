// A hash table from strings of bytes to pointers, in an arena.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
  const char *key; // a copy, with a zero after it; NULL in an empty entry
  uint32_t size, hash;
  void *value;
} TableEntry;

// All zeros is an empty table.
typedef struct {
  TableEntry *entries;
  uint32_t count, capacity;
} Table;

// NULL for a key that has no value.
void *table_find(const Table *table, const void *key, size_t size);

// Where the key's value is kept, until the next key is added. NULL if the host has no memory.
void **table_slot(Table *table, Arena *arena, const void *key, size_t size);
