// What a field holds, judged by itself.
#pragma once

#include "io/csv/options.h"
#include "io/decimal.h"

#include <math.h>

typedef enum {
  CELL_MISSING, // empty, or a spelling of NaN
  CELL_WHOLE,   // digits alone
  CELL_REAL,
  CELL_DRESSED, // a number in a form that is not read, such as $5, (5) or, unless the mark is given, 1,234.5
  CELL_WORD,
  CELL_KINDS
} CellKind;

typedef struct {
  CellKind kind;
  bool is_negative, is_infinite;
  bool is_padded;        // with zeros, to three digits or more
  char mark;             // the decimal mark that it has, if any
  bool may_be_thousands; // as the mark of 1,234 may
  Decimal decimal;       // points into the text
} Cell;

static inline bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

// Without `options->decimal`, either mark is a decimal one. A zero follows the text.
void cell_read(const char *text, size_t size, const CsvOptions *options, Cell *cell);

static inline bool cell_is_number(const Cell *cell) {
  return cell->kind != CELL_MISSING && cell->kind != CELL_WORD;
}

// False unless the cell is exactly a whole number, such as 12 or 1.2e1, of a magnitude below 2^64.
bool cell_magnitude(const Cell *cell, uint64_t *magnitude);

// False if it does not fit the scalar type. A missing cell is NaN, and a float is rounded.
static inline bool cell_convert(const Cell *cell, const Type *type, Number *number) {
  if (type->number == NUMBER_FLOAT) {
    if (cell->kind == CELL_DRESSED || cell->kind == CELL_WORD)
      return false;
    double size = cell->kind == CELL_MISSING ? NAN
                  : cell->is_infinite        ? INFINITY
                                             : decimal_value(&cell->decimal, type);
    number->real = copysign(size, 0.5 - cell->is_negative);
    return !isinf(size) || cell->is_infinite;
  }
  uint64_t magnitude = cell->decimal.digits, most = UINT64_MAX >> (64 - 8 * type->size);
  if ((cell->kind != CELL_WHOLE || cell->decimal.rest) && !cell_magnitude(cell, &magnitude))
    return false;
  if (type->number == NUMBER_SIGNED)
    most = most / 2 + cell->is_negative;
  else
    most = cell->is_negative ? 0 : type->number == NUMBER_BOOL ? 1 : most;
  uint64_t sign = -(uint64_t)cell->is_negative;
  number->integer = (int64_t)((magnitude ^ sign) - sign);
  return magnitude <= most;
}

// Whether the text is `lower`, in either case of ASCII.
bool is_spelled(const char *text, size_t size, const char *lower);

// As #N/A and #DIV/0! do.
bool starts_as_sheet_error(const char *text);

// The size of the currency sign, no-break space or typographic minus that the text starts with, or 0.
size_t number_symbol_size(const char *text);
