#include "io/csv/tally.h"

#include "base/utf8.h"
#include "os/extensions.h"

#include <float.h>
#include <math.h>

Witness witness_of(const char *text, uint32_t line) {
  Witness witness = {.line = line};
  size_t size = 0;
  for (; text[size] && size < sizeof witness.text - sizeof "..."; size++)
    witness.text[size] = (char)((unsigned char)text[size] < ' ' ? ' ' : text[size]);
  if (text[size]) {
    while (utf8_continues(text[size]))
      size--;
    memcpy(witness.text + size, "...", sizeof "...");
  }
  return witness;
}

static void note(Witness *first, const char *text, uint32_t line) {
  if (!first->line)
    *first = witness_of(text, line);
}

static void add_large_whole(Tally *tally, const Cell *cell, const char *text, uint32_t line) {
  uint64_t magnitude;
  bool is_exact;
  if (cell_magnitude(cell, &magnitude)) {
    tally->is_past_int64 |= magnitude > (uint64_t)INT64_MAX + cell->is_negative;
    is_exact = magnitude >> trailing_zeros(magnitude) >> DBL_MANT_DIG == 0;
  } else {
    tally->is_past_int64 = tally->is_past_uint64 = true;
    char digits[DBL_MAX_10_EXP + 2];
    snprintf(digits, sizeof digits, "%.0f", decimal_value(&cell->decimal, TYPE_DOUBLE));
    is_exact = strstr(text, digits);
  }
  if (!is_exact)
    note(&tally->inexact, text, line);
}

void tally_add(Tally *tally, const Cell *cell, CsvField field, uint32_t line) {
  tally->counts[cell->kind]++;
  switch (cell->kind) {
  case CELL_WHOLE:
    tally->has_negative |= cell->is_negative;
    tally->has_padded |= cell->is_padded;
    if (cell->decimal.digits >> DBL_MANT_DIG)
      add_large_whole(tally, cell, field.text, line);
    break;
  case CELL_REAL:
    if (cell->mark)
      note(&(cell->may_be_thousands ? tally->unsure_marks : tally->sure_marks)[cell->mark == ','], field.text,
           line);
    if (cell->decimal.exponent > DBL_MAX_10_EXP - 20 && isinf(decimal_value(&cell->decimal, TYPE_DOUBLE)))
      note(&tally->infinite, field.text, line);
    break;
  case CELL_DRESSED:
    note(&tally->dressed, field.text, line);
    break;
  case CELL_WORD:
    note(&tally->word, field.text, line);
    tally->has_different_words =
        tally->has_different_words || strcmp(witness_of(field.text, line).text, tally->word.text) != 0;
    break;
  default:
    tally->absent += field.is_absent;
    tally->empty += strspn(field.text, " \t") == field.size;
  }
}

// One word among numbers stands for a missing one, however often it comes.
bool tally_is_wordy(const Tally *tally) {
  uint32_t numbers = tally_numbers(tally);
  return tally->counts[CELL_WORD] > numbers && (numbers == 0 || tally->has_different_words);
}

const Type *tally_type(const Tally *tally) {
  uint32_t wholes = tally->counts[CELL_WHOLE], missing = tally->counts[CELL_MISSING];
  bool are_all_whole = wholes == tally_numbers(tally);
  bool are_ids = are_all_whole && tally->has_padded && !tally->has_negative;
  bool are_empty_strings =
      tally_numbers(tally) == 0 && missing > 0 && tally->empty == missing && !tally->absent;
  if (tally_is_wordy(tally) || are_ids || are_empty_strings)
    return NULL;
  if (!are_all_whole || wholes == 0 || missing > 0)
    return TYPE_DOUBLE;
  return !tally->is_past_int64                          ? TYPE_INT64
         : tally->is_past_uint64 || tally->has_negative ? TYPE_DOUBLE
                                                        : TYPE_UINT64;
}

bool refuse_stray(const Witness *stray, CellKind kind, const char *name, const char *key, Error *error) {
  if (kind == CELL_DRESSED)
    return FAIL_AT(
        error, ERROR_FILE, stray->line,
        "'%s' in column %s is not a plain number\nhint: for thousands separators, set decimal = \".\" or "
        "decimal = \",\"; types = {%s = \"text\"} reads the column as text",
        stray->text, name, key);
  return FAIL_AT(
      error, ERROR_FILE, stray->line,
      "'%s' is not a number, but column %s is read as numbers\nhint: types = {%s = \"text\"} reads the "
      "column "
      "as text, and missing = {\"%s\"} reads the cell as NaN; 'skip' and 'rows' leave out lines above "
      "and below a table",
      stray->text, name, key, stray->text);
}

bool tally_check(const Tally *tally, const char *name, const char *key, Error *error) {
  const Type *type = tally_type(tally);
  if (type && tally->word.line && (!tally->dressed.line || tally->word.line < tally->dressed.line))
    return refuse_stray(&tally->word, CELL_WORD, name, key, error);
  if (type && tally->dressed.line)
    return refuse_stray(&tally->dressed, CELL_DRESSED, name, key, error);
  if (type && tally->infinite.line)
    return FAIL_AT(
        error, ERROR_FILE, tally->infinite.line,
        "'%s' in column %s is too large for a double\nhint: types = {%s = \"text\"} reads the column as text",
        tally->infinite.text, name, key);
  if (type == TYPE_DOUBLE && tally->inexact.line)
    return FAIL_AT(error, ERROR_FILE, tally->inexact.line,
                   "a double would round '%s', and no integer type holds all of column %s\n"
                   "hint: types = {%s = \"text\"} keeps every digit, and \"double\" rounds",
                   tally->inexact.text, name, key);
  return true;
}

static const Witness *earlier(const Witness *a, const Witness *b) {
  return !a->line || (b->line && b->line < a->line) ? b : a;
}

void tally_join_marks(Tally *file, const Tally *column) {
  for (int mark = 0; mark < MARKS; mark++) {
    file->sure_marks[mark] = *earlier(&file->sure_marks[mark], &column->sure_marks[mark]);
    file->unsure_marks[mark] = *earlier(&file->unsure_marks[mark], &column->unsure_marks[mark]);
  }
}

bool tally_check_marks(const Tally *file, char separator, Error *error) {
  static const char HINT[] =
      "hint: set decimal = \".\" or decimal = \",\"; the other mark then parts thousands";
  const Witness *point = earlier(&file->sure_marks[MARK_POINT], &file->unsure_marks[MARK_POINT]);
  const Witness *comma = earlier(&file->sure_marks[MARK_COMMA], &file->unsure_marks[MARK_COMMA]);
  if (point->line && comma->line) {
    const Witness *first = earlier(point, comma), *second = first == point ? comma : point;
    return FAIL_AT(error, ERROR_FILE, second->line, "'%s' has another decimal mark than '%s' on line %u\n%s",
                   second->text, first->text, first->line, HINT);
  }
  // Semicolons come from the places where a point parts thousands.
  int mark = comma->line ? MARK_COMMA : MARK_POINT;
  const Witness *unsure = &file->unsure_marks[mark];
  if (unsure->line && !file->sure_marks[mark].line && (mark == MARK_COMMA || separator == ';'))
    return FAIL_AT(error, ERROR_FILE, unsure->line,
                   "'%s' could have a decimal mark or a thousands separator\n%s", unsure->text, HINT);
  return true;
}
