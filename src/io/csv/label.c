#include "io/csv/label.h"

#include "io/csv/cell.h"

#include <csv.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// Whether a run of letters can be part of a number, a date or a time.
static bool is_value_word(const char *word, size_t size, bool follows_digit) {
  static const char *const WORDS[] = {"january",  "february", "march",  "april",     "may",
                                      "june",     "july",     "august", "september", "october",
                                      "november", "december", "am",     "pm",        NULL};
  if (size == 1)
    return follows_digit && strchr("eETZ", *word);
  for (const char *const *known = WORDS; *known; known++) {
    char start[sizeof "september"];
    snprintf(start, sizeof start, "%.*s", (int)(size < 3 ? 3 : size), *known);
    if (is_spelled(word, size, start))
      return true;
  }
  return false;
}

bool looks_like_value(const char *text) {
  if (!strpbrk(text, "0123456789"))
    return false;
  for (const char *at = text; *at;) {
    size_t size = strspn(at, LETTERS);
    if (size > 0 && !is_value_word(at, size, at > text && is_digit(at[-1])))
      return false;
    size = size ? size : strspn(at, "0123456789 .,:/+-%()");
    size = size ? size : number_symbol_size(at);
    if (size == 0)
      return false;
    at += size;
  }
  return true;
}

static bool starts_formula(const char *text) {
  // Excel takes the full-width forms of = + - and @ too.
  bool is_wide = strncmp(text, "\xef\xbc", 2) == 0 && text[2] && strchr("\x9d\x8b\x8d\xa0", text[2]);
  return is_wide || (*text && strchr("=+-@\t\r\n", *text));
}

// Apostrophes of its own make no difference, so that the reader can tell them from the one that is added.
static bool needs_guard(const char *text) {
  text += strspn(text, "'");
  text += strspn(text, " ");
  size_t size = strlen(text);
  Cell cell;
  cell_read(text, size, &(CsvOptions){0}, &cell);
  return size > 0 &&
         (cell.kind != CELL_WORD || starts_formula(text) || starts_as_sheet_error(text) ||
          is_spelled(text, size, "true") || is_spelled(text, size, "false") || looks_like_value(text));
}

bool label_is_guarded(const char *text) {
  return *text == '\'' && needs_guard(text);
}

// 2024-01-02, perhaps with a time.
static bool is_iso_date(const char *text) {
  for (const char *form = "0000-00-00"; *form; form++, text++)
    if (*form == '0' ? !is_digit(*text) : *text != *form)
      return false;
  return !*text || ((*text == 'T' || *text == ' ') && !text[1 + strspn(text + 1, "0123456789:.+-Z")]);
}

// A spreadsheet converts these to what they mean, and a guard would hide that from every other program.
static bool has_one_meaning(const char *text, size_t size) {
  return is_iso_date(text) || is_spelled(text, size, "true") || is_spelled(text, size, "false");
}

size_t label_encode(const char *text, size_t size, char *field) {
  bool is_guarded = needs_guard(text) && !has_one_meaning(text, size);
  bool has_mark = strncmp(text, "\xef\xbb\xbf", 3) == 0;
  if (!is_guarded && !has_mark && size > 0 && !strpbrk(text, ",;| \t\r\n\"#=")) {
    memcpy(field, text, size);
    return size;
  }
  size_t quoted = csv_write(field + is_guarded, label_room(size) - 1, text, size);
  if (is_guarded) {
    field[0] = '"';
    field[1] = '\'';
  }
  return quoted + is_guarded;
}
