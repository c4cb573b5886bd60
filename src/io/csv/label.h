// Text that must stay text. A spreadsheet runs =1+1 and turns 007 into 7, in quotes or not, so such text is
// written behind an apostrophe, which the reader takes off again. A zero follows each text, and none is in
// it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a spreadsheet would take it for a number, a date or a time.
bool looks_like_value(const char *text);

// Whether it starts with an apostrophe that is not its own.
bool label_is_guarded(const char *text);

// The most that label_encode writes.
static inline size_t label_room(size_t size) {
  return 2 * size + 3;
}

// Writes it as a field, with no zero after it, and returns the size.
size_t label_encode(const char *text, size_t size, char *field);
