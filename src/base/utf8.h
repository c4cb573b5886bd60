#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool utf8_continues(char byte) {
  return ((unsigned char)byte & 0xc0) == 0x80;
}

// The size of the character that `text` starts with, or 0 if that is not valid. The text ends with a zero.
static inline size_t utf8_decode(const char *text, uint32_t *code) {
  static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
  unsigned char first = (unsigned char)text[0];
  *code = first;
  if (first < 0x80)
    return 1;
  if (first < 0xc0 || first >= 0xf8)
    return 0;
  size_t size = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  *code &= 0x7fU >> size;
  for (size_t i = 1; i < size; i++) {
    if (!utf8_continues(text[i]))
      return 0;
    *code = *code << 6 | ((unsigned char)text[i] & 0x3f);
  }
  bool is_surrogate = *code >= 0xd800 && *code < 0xe000;
  return *code >= LEAST[size] && *code <= 0x10ffff && !is_surrogate ? size : 0;
}
