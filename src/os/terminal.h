#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  int columns, rows; // 0 if it does not say
  bool is_utf8;
} Terminal;

// False unless the stream is a terminal. A Windows console is switched to taking escape sequences.
bool terminal_open(FILE *stream, Terminal *terminal);
