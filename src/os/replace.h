// Writes a file so that a failure leaves the old one whole: beside it first, then moved over it.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  FILE *stream; // for the new contents
  char *target;
  char *draft; // NULL when there is none to remove
} Replacement;

// These two return false with errno set.
bool replacement_start(Replacement *file, const char *path);
bool replacement_finish(Replacement *file);

// Follows every start, even one that failed. Unless the replacement has finished, the old file stays.
void replacement_end(Replacement *file);
