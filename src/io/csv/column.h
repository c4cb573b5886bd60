// A column that is being read: its cells become a chunk of elements.
#pragma once

#include "io/csv/tally.h"

typedef struct {
  int32_t code;
  bool is_word; // and tallied as one before
} Label;

typedef struct {
  const char *name; // NULL if it has none
  uint32_t number;  // from 1

  // The reader's caller sets these.
  bool is_wanted;
  bool is_typed;    // it has chosen the type
  const Type *type; // a scalar, or NULL for text

  bool is_due;    // the next pass reads it
  uint8_t *chunk; // of column_element
  Table labels;   // each value is a Label
  Tally tally;
  uint32_t gap_line; // of the first absent cell that its type cannot hold
  double sum, last;  // of its numbers; `last` is not in the sum yet
} Column;

static inline const Type *column_element(const Column *column) {
  return column->type ? column->type : TYPE_INT;
}

static inline void column_store_code(Column *column, uint32_t index, int32_t code) {
  memcpy(column->chunk + index * sizeof code, &code, sizeof code);
}

static inline void column_store(Column *column, uint32_t index, Number number) {
  const Type *type = column->type;
  if (type->size == sizeof number)
    memcpy(column->chunk + index * sizeof number, &number, sizeof number);
  else
    number_store(type, number, column->chunk + (size_t)index * type->size);
  column->sum += column->last;
  column->last = type->number != NUMBER_FLOAT ? (double)number.integer : isnan(number.real) ? 0 : number.real;
}

// Stores a field at `index` in the chunk. A cell that does not fit a guessed type is only tallied.
bool column_add(Column *column, CsvField field, uint32_t line, uint32_t index, const CsvOptions *options,
                Arena *arena, Error *error);

// After the last row: fails unless its type, given or tallied, holds every cell.
bool column_check(const Column *column, Error *error);
