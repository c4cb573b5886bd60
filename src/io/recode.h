// Converts records between a file's layout and enki's: offsets, byte order and the width of numbers.
#pragma once

#include "model/type.h"

// `count` neighbouring scalars of each record. enki.Move in lua/enki/files/dtype.lua describes it.
typedef struct {
  const Type *from, *to;
  uint32_t from_offset, to_offset, count;
  bool swapped;
} Move;

// Makes one move in each of `count` records, which have these sizes before and after. Returns the index of
// the first with a number that does not fit, or else `count`.
size_t recode_records(const Move *move, size_t count, const uint8_t *from, size_t from_size, uint8_t *to,
                      size_t to_size);
