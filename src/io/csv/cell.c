#include "io/csv/cell.h"

#include "base/text.h"
#include "os/extensions.h"

#define MINUS_SIGN "\xe2\x88\x92"
#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_SPACE "\xe2\x80\xaf"

// Case counts, since Na is sodium and Nan a name.
static const char *const MISSING[] = {"NA",   "N/A",  "n/a",  "NaN",  "nan",  "NAN", "-NaN", "-nan", "-NAN",
                                      "+nan", "null", "NULL", "None", "#N/A", "#NA", "<NA>", "\\N",  NULL};

// The size of the first of a NULL-terminated list that the text starts with, or 0.
static size_t prefix_size(const char *text, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (*text == **prefixes && strncmp(text, *prefixes, strlen(*prefixes)) == 0)
      return strlen(*prefixes);
  return 0;
}

static bool is_among(const char *text, size_t size, const char *const *list) {
  for (; list && *list; list++)
    if (*text == **list && strncmp(text, *list, size) == 0 && !(*list)[size])
      return true;
  return false;
}

bool is_spelled(const char *text, size_t size, const char *lower) {
  for (size_t i = 0; i < size; i++)
    if (!lower[i] || lower_case(text[i]) != lower[i])
      return false;
  return !lower[size];
}

bool starts_as_sheet_error(const char *text) {
  if (*text != '#')
    return false;
  size_t size = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
  return (size >= 2 && (text[size + 1] == '!' || text[size + 1] == '?')) ||
         prefix_size(text, (const char *const[]){"#N/A", "#NA", "#NV", NULL}) == size + 1;
}

size_t number_symbol_size(const char *text) {
  static const char *const SYMBOLS[] = {"$",        "\xe2\x82\xac", "\xc2\xa3",   "\xc2\xa5", "\xe2\x82\xb9",
                                        MINUS_SIGN, NO_BREAK_SPACE, NARROW_SPACE, NULL};
  return prefix_size(text, SYMBOLS);
}

// `scale` is what each digit adds to the exponent: 0 before the mark, and -1 after it.
static inline const char *read_digits(const char *at, int scale, Decimal *decimal) {
  const char *start = at;
  uint64_t digits = decimal->digits;
  for (; is_digit(*at) && digits < 1000000000000000000; at++)
    digits = 10 * digits + (uint64_t)(*at - '0');
  decimal->digits = digits;
  decimal->exponent += scale * (at - start);
  for (; is_digit(*at); decimal->rest_end = ++at) {
    decimal->rest = decimal->rest ? decimal->rest : at;
    decimal->exponent += scale + 1;
  }
  return at;
}

// What follows the first digits of 1,234,567 or 1 234, or of India's 12,34,567. NULL if it ends wrongly.
static const char *read_thousands(const char *at, char mark, Decimal *decimal) {
  const char *const gaps[] = {mark == '.' ? "," : ".", " ", "'", NO_BREAK_SPACE, NARROW_SPACE, NULL};
  const char *first = at;
  size_t gap = prefix_size(at, gaps), count = 3;
  while (gap && strncmp(at, first, gap) == 0 && is_digit(at[gap])) {
    const char *start = at + gap;
    at = read_digits(start, 0, decimal);
    count = (size_t)(at - start);
    if (count != 3 && (count != 2 || *first != ','))
      return NULL;
  }
  return count == 3 ? at : NULL;
}

static const char *read_exponent(const char *at, Decimal *decimal) {
  bool is_signed = at[1] == '-' || at[1] == '+';
  const char *digit = at + 1 + is_signed;
  // Fortran writes 1.5D+03.
  if (!is_digit(*digit) || !(*at == 'e' || *at == 'E' || (*at == 'D' && is_signed && is_digit(digit[1]))))
    return at;
  int64_t exponent = 0;
  for (; is_digit(*digit); digit++)
    exponent = exponent < INT32_MAX ? 10 * exponent + (*digit - '0') : exponent;
  decimal->exponent += at[1] == '-' ? -exponent : exponent;
  return digit;
}

// Returns the end of the number that the text starts with, or NULL. `mark` may be 0, for either.
static inline const char *read_number(const char *at, const char *end, char mark, Cell *cell) {
  *cell = (Cell){.kind = CELL_WHOLE, .is_negative = *at == '-'};
  at += (*at == '-') | (*at == '+');
  if (*at == MINUS_SIGN[0] && strncmp(at, MINUS_SIGN, 3) == 0 && !cell->is_negative) {
    cell->is_negative = true;
    at += 3;
  }
  const char *start = at;
  at = read_digits(at, 0, &cell->decimal);
  size_t count = (size_t)(at - start);
  cell->is_padded = *start == '0' && count >= 3;
  if (at == end)
    return count ? at : NULL;
  bool may_be_grouped = count >= 1 && count <= 3 && *start != '0';
  if (mark && may_be_grouped && !(at = read_thousands(at, mark, &cell->decimal)))
    return NULL;
  const char *whole_end = at;
  if (mark ? *at == mark : *at == '.' || *at == ',') {
    at = read_digits(at + 1, -1, &cell->decimal);
    size_t places = (size_t)(at - whole_end) - 1;
    if (*whole_end == ',' && places == 0)
      return NULL;
    count += places;
    cell->mark = *whole_end;
    cell->may_be_thousands = may_be_grouped && places == 3 && at == end;
  }
  if (count == 0)
    return NULL;
  at = at < end ? read_exponent(at, &cell->decimal) : at;
  cell->kind = at == whole_end ? CELL_WHOLE : CELL_REAL;
  return at;
}

static const char *skip_dress(const char *at, const char *end) {
  for (size_t size; at < end; at += size) {
    size = is_digit(*at) ? 0 : strchr("+-()% ", *at) ? 1 : number_symbol_size(at);
    if (size == 0)
      break;
  }
  return at;
}

static bool is_dressed(const char *text, const char *end) {
  text = skip_dress(text, end);
  for (const char *mark = ".,"; *mark && (is_digit(*text) || *text == '.'); mark++) {
    Cell cell;
    const char *after = read_number(text, end, *mark, &cell);
    if (after && skip_dress(after, end) == end)
      return true;
  }
  return false;
}

void cell_read(const char *text, size_t size, const CsvOptions *options, Cell *cell) {
  for (; size > 0 && is_blank(*text); size--)
    text++;
  while (size > 0 && is_blank(text[size - 1]))
    size--;
  const char *end = text + size;
  if (size == 0 || is_among(text, size, options->missing)) {
    *cell = (Cell){.kind = CELL_MISSING};
  } else if (read_number(text, end, options->decimal, cell) != end) {
    size_t sign = *text == '-' || *text == '+';
    *cell = (Cell){.is_negative = *text == '-'};
    cell->is_infinite =
        is_spelled(text + sign, size - sign, "inf") || is_spelled(text + sign, size - sign, "infinity");
    cell->kind = cell->is_infinite               ? CELL_REAL
                 : is_among(text, size, MISSING) ? CELL_MISSING
                 : is_dressed(text, end)         ? CELL_DRESSED
                                                 : CELL_WORD;
  }
}

bool cell_magnitude(const Cell *cell, uint64_t *magnitude) {
  const Decimal *decimal = &cell->decimal;
  if (cell->kind != CELL_WHOLE && (cell->kind != CELL_REAL || cell->is_infinite))
    return false;
  uint64_t value = decimal->digits;
  int64_t exponent = value ? decimal->exponent : 0;
  for (const char *at = decimal->rest; at != decimal->rest_end; at++) {
    uint64_t digit = is_digit(*at) ? (uint64_t)(*at - '0') : 0;
    if (is_digit(*at) && exponent > 0) {
      if (MULTIPLY_OVERFLOWS(value, 10, &value) || ADD_OVERFLOWS(value, digit, &value))
        return false;
      exponent--;
    } else if (digit) {
      return false;
    }
  }
  for (; exponent < 0 && value % 10 == 0; exponent++)
    value /= 10;
  for (; exponent > 0 && value <= UINT64_MAX / 10; exponent--)
    value *= 10;
  *magnitude = value;
  return exponent == 0;
}
