#include "io/csv/header.h"

#include "io/csv/label.h"

// With fewer rows below, a first row that is alone in being whole is no surprise.
enum { TELLING_ROWS = 3 };
// A shorter row that counts from 0 is common in data: an edge, a triangle or a quad.
enum { TELLING_ORDINALS = 5 };

static bool is_year(const Cell *cell) {
  return cell->kind == CELL_WHOLE && !cell->is_negative && cell->decimal.digits >= 1900 &&
         cell->decimal.digits <= 2100;
}

void top_compare(Top *top, const Cell *cell, CsvField field) {
  top->is_repeated |= field.size > 0 && strcmp(field.text, top->field.text) == 0;
  top->has_year_below |= is_year(cell);
}

// Whether a word is less like a name than like a spoilt number: #DIV/0!, a dash, "about 1.5", or full-width
// digits.
static bool is_spoilt_number(const char *text) {
  bool is_wide_digit = strncmp(text, "\xef\xbc", 2) == 0 && (unsigned char)text[2] >> 4 == 9;
  if (is_wide_digit || starts_as_sheet_error(text) || !text[strspn(text, "-?.")])
    return true;
  for (const char *word = text; *word; word += strcspn(word, " ")) {
    word += strspn(word, " <>~-");
    size_t whole = strspn(word, "0123456789");
    if (whole > 0 && (word[whole] == '.' || word[whole] == ',') && is_digit(word[whole + 1]))
      return true;
  }
  return false;
}

// How many cells of the first row are of each kind.
typedef struct {
  uint32_t words, numbers, values; // a value is a word such as a date
  uint32_t above_numbers, words_above_numbers, repeated;
  uint32_t spoilt;             // of the words above numbers
  uint32_t years, lone_wholes; // above none of their kind, and each more than the last
  uint32_t ordinals;           // 0, 1, 2 and so on, as pandas calls columns that have no names
} Signs;

static Signs read_signs(const FirstRow *row, const CsvOptions *options) {
  Signs signs = {0};
  uint64_t least = 0;
  for (const Top *top = row->tops; top < row->tops + row->count; top++) {
    Cell cell;
    cell_read(top->field.text, top->field.size, options, &cell);
    bool is_above_numbers = tally_numbers(top->below) > 0 && !tally_is_wordy(top->below);
    signs.above_numbers += is_above_numbers;
    signs.numbers += cell_is_number(&cell);
    if (cell.kind == CELL_WORD) {
      signs.words++;
      signs.words_above_numbers += is_above_numbers;
      signs.spoilt += is_above_numbers && is_spoilt_number(top->field.text);
      signs.values += looks_like_value(top->field.text);
      signs.repeated += top->is_repeated;
    } else if (cell.kind == CELL_WHOLE && !cell.is_negative && cell.decimal.digits >= least &&
               is_above_numbers) {
      signs.ordinals += cell.decimal.digits == signs.ordinals;
      least = cell.decimal.digits + 1;
      signs.years += is_year(&cell) && !top->has_year_below;
      signs.lone_wholes +=
          top->below->counts[CELL_WHOLE] == 0 && top->below->counts[CELL_REAL] >= TELLING_ROWS;
    }
  }
  return signs;
}

// Whether its numbers stand out from those below.
static bool may_be_names(Signs signs, const FirstRow *row) {
  bool are_ordinals = signs.ordinals == signs.numbers;
  return signs.numbers >= 2 &&
         (signs.years == signs.numbers ||
          (are_ordinals && (row->tops[0].field.size == 0 || signs.ordinals >= TELLING_ORDINALS)) ||
          (signs.lone_wholes == signs.numbers && (are_ordinals || row->count >= 3)));
}

static Choice judge(Signs signs, const FirstRow *row) {
  if (signs.numbers == 0 && signs.above_numbers > 0)
    return signs.words_above_numbers == 0 ? CHOICE_NO
           : signs.spoilt == signs.words  ? CHOICE_OPEN
                                          : CHOICE_YES;
  // Where all is text, nothing tells them apart but custom.
  if (signs.numbers == 0)
    return signs.words == 0 || signs.values > 0              ? CHOICE_NO
           : signs.repeated > 0 || row->follows_like_comment ? CHOICE_OPEN
                                                             : CHOICE_YES;
  if (signs.years == signs.numbers && signs.words_above_numbers > 0)
    return CHOICE_YES;
  if (signs.years >= 2 && signs.years == signs.numbers && signs.words > 0 &&
      signs.repeated + signs.values == 0)
    return CHOICE_YES;
  return may_be_names(signs, row) || signs.words_above_numbers > 0 ? CHOICE_OPEN : CHOICE_NO;
}

bool header_find(const FirstRow *row, const CsvOptions *options, bool *is_header, Error *error) {
  Choice choice = options->header ? options->header : judge(read_signs(row, options), row);
  *is_header = choice == CHOICE_YES;
  return choice != CHOICE_OPEN ||
         FAIL_AT(error, ERROR_FILE, row->line,
                 "the row that starts with '%s' could be a header or data\n"
                 "hint: set header = true or header = false; 'skip' leaves out lines above a table",
                 witness_of(row->tops[0].field.text, row->line).text);
}
