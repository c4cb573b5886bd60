#include "io/recode.h"

#include "os/extensions.h"

#include <math.h>

static bool fits(const Type *from, Number value, const Type *to, const void *stored) {
  Number kept = number_load(to, stored);
  if (to->number == NUMBER_FLOAT)
    return !isinf(kept.real) || isinf(value.real);
  return kept.integer == value.integer && (value.integer >= 0 || from->number == to->number);
}

static bool move_scalar(const Move *move, const uint8_t *from, uint8_t *to) {
  uint64_t bits = 0;
  uint32_t size = move->from->size;
  memcpy(&bits, from, size);
  if (move->swapped)
    bits = reverse_bytes(bits) >> 8 * (sizeof bits - size);
  if (move->from == move->to) {
    memcpy(to, &bits, size);
    return true;
  }
  Number value = number_load(move->from, &bits);
  if (move->from->number == NUMBER_BOOL || move->to->number == NUMBER_BOOL)
    value.integer = value.integer != 0;
  number_store(move->to, value, to);
  return fits(move->from, value, move->to, to);
}

size_t recode_records(const Move *move, size_t count, const uint8_t *from, size_t from_size, uint8_t *to,
                      size_t to_size) {
  for (size_t record = 0; record < count; record++)
    for (size_t i = 0; i < move->count; i++)
      if (!move_scalar(move, from + record * from_size + move->from_offset + i * move->from->size,
                       to + record * to_size + move->to_offset + i * move->to->size))
        return record;
  return count;
}
