// What C11 lacks for strings.
#pragma once

#include <stdbool.h>
#include <string.h>

// Returns the end of the copy, where its terminator is.
static inline char *put_text(char *to, const char *from) {
  size_t length = strlen(from);
  return (char *)memcpy(to, from, length + 1) + length;
}

static inline size_t length_up_to(const char *text, size_t most) {
  const char *end = memchr(text, '\0', most);
  return end ? (size_t)(end - text) : most;
}

// Of ASCII letters alone, in any locale.
static inline int lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool starts_in_any_case(const char *text, const char *start) {
  for (; *start; text++, start++)
    if (lower_case(*text) != lower_case(*start))
      return false;
  return true;
}

static inline bool equals_in_any_case(const char *a, const char *b) {
  return strlen(a) == strlen(b) && starts_in_any_case(a, b);
}

static inline bool contains_in_any_case(const char *text, const char *part) {
  while (!starts_in_any_case(text, part))
    if (!*text++)
      return false;
  return true;
}
