#include "io/csv/plain.h"

#include <float.h>

enum { MOST_DIGITS = 19 };

static inline const char *add_digits(const char *at, uint64_t *digits) {
  for (; is_digit(*at); at++)
    *digits = 10 * *digits + (uint64_t)(*at - '0');
  return at;
}

static inline const char *skip_spaces(const char *at) {
  while (*at == ' ')
    at++;
  return at;
}

static inline bool is_mark(const PlainRows *rows, char c) {
  return c != rows->separator && (rows->decimal ? c == rows->decimal : c == '.' || c == ',');
}

// Returns the end of a sign, digits and perhaps a fraction, or NULL.
static inline const char *read_cell(const PlainRows *rows, const char *at, Cell *cell) {
  *cell = (Cell){.kind = CELL_WHOLE, .is_negative = *at == '-'};
  const char *start = at + cell->is_negative;
  at = add_digits(start, &cell->decimal.digits);
  int64_t count = at - start;
  if (count == 0 || (count > 2 && *start == '0'))
    return NULL;
  if (is_mark(rows, *at) && is_digit(at[1])) {
    const char *mark = at;
    at = add_digits(mark + 1, &cell->decimal.digits);
    cell->kind = CELL_REAL;
    cell->mark = *mark;
    cell->decimal.exponent = mark + 1 - at;
    cell->may_be_thousands = cell->decimal.exponent == -3 && count <= 3 && *start != '0';
    count -= cell->decimal.exponent + (*start == '0' && count == 1);
  }
  return count <= MOST_DIGITS ? at : NULL;
}

static inline bool is_routine(const Tally *tally, const Cell *cell) {
  if (cell->kind == CELL_REAL)
    return (cell->may_be_thousands ? tally->unsure_marks : tally->sure_marks)[cell->mark == ','].line;
  uint64_t digits = cell->decimal.digits;
  return cell->is_negative <= tally->has_negative &&
         (digits >> DBL_MANT_DIG == 0 || (tally->inexact.line && digits <= INT64_MAX));
}

// These two return the end of the field, or NULL if it is not plain.
static inline const char *take_number(const PlainRows *rows, const Column *column, const char *at,
                                      PlainCell *plain) {
  Cell cell;
  at = read_cell(rows, at, &cell);
  plain->kind = cell.kind;
  bool is_plain = at && (!column->is_due || (is_routine(&column->tally, &cell) &&
                                             cell_convert(&cell, column->type, &plain->value)));
  return is_plain ? at : NULL;
}

static const char *take_word(const PlainRows *rows, const Column *column, const char *at, PlainCell *plain) {
  const char *end = at;
  while (rows->roles[(uint8_t)*end] <= ROLE_PADS)
    end++;
  // Blanks at its edges, and perhaps an apostrophe, are no part of a label.
  if (end == at || *at == '\'' || is_blank(*at) || is_blank(end[-1]))
    return NULL;
  const Label *label = table_find(&column->labels, at, (size_t)(end - at));
  if (!label || !(label->is_word || column->is_typed))
    return NULL;
  *plain = (PlainCell){{.integer = label->code}, CELL_WORD};
  return end;
}

// Returns the start of the next line, or NULL if this one is not plain.
static const char *read_row(const PlainRows *rows, const char *at) {
  for (uint32_t i = 0; i < rows->count; i++) {
    if (i > 0 && *at++ != rows->separator)
      return NULL;
    const Column *column = &rows->columns[i];
    at = skip_spaces(at);
    bool is_quoted = *at == '"';
    at += is_quoted;
    at = column->is_due && !column->type ? take_word(rows, column, at, &rows->cells[i])
                                         : take_number(rows, column, at, &rows->cells[i]);
    if (!at || (is_quoted && *at++ != '"'))
      return NULL;
  }
  at = skip_spaces(at);
  at += *at == '\r';
  return *at == '\n' ? at + 1 : NULL;
}

uint32_t plain_add_rows(const PlainRows *rows, Lines *lines, uint32_t index, uint32_t most) {
  const char *at = lines->buffer + lines->start, *next;
  uint32_t done = 0;
  for (; done < most && (next = read_row(rows, at)); done++, at = next) {
    for (uint32_t i = 0; i < rows->count; i++) {
      Column *column = &rows->columns[i];
      if (!column->is_due)
        continue;
      column->tally.counts[rows->cells[i].kind]++;
      if (column->type)
        column_store(column, index + done, rows->cells[i].value);
      else
        column_store_code(column, index + done, (int32_t)rows->cells[i].value.integer);
    }
  }
  lines->start = (size_t)(at - lines->buffer);
  lines->number += done;
  return done;
}
