// What a column has held so far, in a fixed size, and the type that follows from that.
#pragma once

#include "io/csv/cell.h"
#include "io/csv/records.h"

// A cell, for a message.
typedef struct {
  uint32_t line; // 0 if there is none
  char text[44];
} Witness;

Witness witness_of(const char *text, uint32_t line);

enum { MARK_POINT, MARK_COMMA, MARKS };

typedef struct {
  uint32_t counts[CELL_KINDS], absent, empty;
  bool has_negative, has_padded, is_past_int64, is_past_uint64, has_different_words;
  // The first of each.
  Witness word, dressed;
  Witness inexact;  // a whole number that a double would round
  Witness infinite; // only as a double
  Witness sure_marks[MARKS], unsure_marks[MARKS];
} Tally;

void tally_add(Tally *tally, const Cell *cell, CsvField field, uint32_t line);

static inline uint32_t tally_numbers(const Tally *tally) {
  return tally->counts[CELL_WHOLE] + tally->counts[CELL_REAL] + tally->counts[CELL_DRESSED];
}

// Whether its words are more than strays among numbers.
bool tally_is_wordy(const Tally *tally);

// NULL for text.
const Type *tally_type(const Tally *tally);

// Fails unless tally_type holds every cell. `key` is the column's, as Lua would write it in a table.
bool tally_check(const Tally *tally, const char *name, const char *key, Error *error);

// Fails for a cell that is no number.
bool refuse_stray(const Witness *stray, CellKind kind, const char *name, const char *key, Error *error);

// Adds a column's decimal marks to those of the file.
void tally_join_marks(Tally *file, const Tally *column);

// Fails unless those show one mark beyond doubt.
bool tally_check_marks(const Tally *file, char separator, Error *error);
