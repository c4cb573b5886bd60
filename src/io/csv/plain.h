// The short way through a line of plain numbers and known words, which is most lines of most large files. It
// takes only a line whose cells would add nothing but their count to a tally, so every rule stays with the
// long way.
#pragma once

#include "io/csv/column.h"

typedef struct {
  Number value; // or a label's code
  CellKind kind;
} PlainCell;

typedef struct {
  Column *columns;
  PlainCell *cells; // room for one row
  uint32_t count;
  char separator, decimal;
  const uint8_t *roles; // by byte
} PlainRows;

// Stores up to `most` rows from `index` in the chunks, and returns how many.
uint32_t plain_add_rows(const PlainRows *rows, Lines *lines, uint32_t index, uint32_t most);
