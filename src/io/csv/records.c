#include "io/csv/records.h"

#include "base/numbers.h"
#include "io/csv/cell.h"

enum { PARSER_OPTIONS = CSV_STRICT | CSV_EMPTY_IS_NULL, PARSER_GROWTH = 1 << 14 };

bool records_open(Records *records, FILE *file, Choice comments, Error *error) {
  records->comments = comments;
  return lines_open(&records->lines, file, error);
}

void records_close(Records *records) {
  lines_close(&records->lines);
  csv_free(&records->parser);
  free(records->text);
  free(records->places);
}

static int is_blank_or_line_end(unsigned char c) {
  return c <= ' ' && (is_blank((char)c) || c == '\n' || c == '\r');
}

static void assign_roles(uint8_t roles[256], char separator) {
  memset(roles, 0, 256);
  roles[' '] = roles['\t'] = separator == ' ' ? ROLE_PADS | ROLE_SEPARATES : ROLE_PADS;
  if (separator != ' ')
    roles[(uint8_t)separator] = ROLE_SEPARATES;
  roles['"'] = ROLE_QUOTES;
  roles['\r'] = roles['\n'] = roles['\0'] = ROLE_ENDS;
  roles['#'] = ROLE_COMMENTS;
}

bool records_rewind(Records *records, char separator, uint64_t skipped, Error *error) {
  struct csv_parser *parser = &records->parser;
  csv_free(parser);
  csv_init(parser, PARSER_OPTIONS);
  csv_set_blk_size(parser, PARSER_GROWTH);
  csv_set_delim(parser, (unsigned char)separator);
  // libcsv has one delimiter, but a tab ends a field too if it counts as a line end.
  csv_set_term_func(parser, separator == ' ' ? is_blank_or_line_end : NULL);
  assign_roles(records->roles, separator);
  records->separator = separator;
  records->doubtful_line = 0;
  return lines_rewind(&records->lines, skipped, error);
}

// Room for `size` more bytes of text, and `count` more fields.
static bool reserve(Records *records, size_t size, size_t count) {
  if (records->count + count > records->places_capacity) {
    FieldPlace *places = realloc(records->places, 2 * (records->count + count) * sizeof *places);
    if (!places)
      return false;
    records->places = places;
    records->places_capacity = 2 * (records->count + count);
  }
  if (records->text_size + size > records->text_capacity) {
    char *text = realloc(records->text, 2 * (records->text_size + size));
    if (!text)
      return false;
    records->text = text;
    records->text_capacity = 2 * (records->text_size + size);
  }
  return true;
}

static void add_field(void *text, size_t size, void *data) {
  Records *records = data;
  if ((!text && records->separator == ' ') || records->count > CSV_MOST_COLUMNS)
    return;
  if (!reserve(records, size + 1, 1)) {
    records->is_out_of_memory = true;
    return;
  }
  char *copy = records->text + records->text_size;
  records->places[records->count++] = (FieldPlace){(uint32_t)records->text_size, (uint32_t)size, !text};
  records->text_size += size + 1;
  copy[size] = '\0';
  if (text) {
    records->used = records->count;
    memcpy(copy, text, size);
  }
}

// libcsv by itself takes most of the time that numpy.loadtxt needs for a file of integers. So it is spared
// the lines that have nothing to parse: no comment, and no quotes but those around a whole field. False for
// any other line.
static bool split_simple(Records *records, const Line *line) {
  size_t most_fields = smaller(line->size + 1, CSV_MOST_COLUMNS);
  if (!reserve(records, line->size + 1, most_fields))
    return false;
  const uint8_t *roles = records->roles, *text = (const uint8_t *)line->text;
  char *copy = memcpy(records->text, text, line->size);
  FieldPlace *places = records->places;
  uint32_t count = 0, used = 0;
  for (uint32_t at = 0; count < most_fields; at++) {
    while (roles[text[at]] & ROLE_PADS)
      at++;
    uint32_t start = at, end;
    bool is_quoted = text[at] == '"';
    if (is_quoted) {
      for (start = ++at; !(roles[text[at]] & (ROLE_QUOTES | ROLE_ENDS));)
        at++;
      if (text[at] != '"')
        return false;
      end = at++;
    } else {
      while (roles[text[at]] <= ROLE_PADS)
        at++;
      for (end = at; end > start && roles[text[end - 1]];)
        end--;
    }
    bool is_absent = end == start && !is_quoted;
    places[count] = (FieldPlace){start, end - start, is_absent};
    count += !is_absent || records->separator != ' ';
    used = is_absent ? used : count;
    copy[end] = '\0';
    if (at == line->size) {
      records->count = count;
      records->used = used;
      records->text_size = line->size + 1;
      return true;
    }
    if (!(roles[text[at]] & ROLE_SEPARATES))
      return false;
  }
  return false;
}

static bool parse(Records *records, const char *text, size_t size, Error *error) {
  struct csv_parser *parser = &records->parser;
  size_t done = 0;
  while ((done += csv_parse(parser, text + done, size - done, add_field, NULL, records)) < size) {
    if (csv_error(parser) != CSV_EPARSE)
      return FAIL_HOST_MEMORY(error);
    if (parser->quoted)
      return FAIL_AT(error, ERROR_FILE, records->line,
                     "a cell in quotes goes on after its closing quote, on line %u\n"
                     "hint: a quote inside such a cell is written twice; or else set 'separator'",
                     records->lines.number);
    // The quote of 12" cannot hide a separator, so it is only a character.
    records->has_bare_quote = true;
    csv_set_opts(parser, PARSER_OPTIONS & ~CSV_STRICT);
    done += csv_parse(parser, text + done, 1, add_field, NULL, records);
    csv_set_opts(parser, PARSER_OPTIONS);
  }
  if (records->count > CSV_MOST_COLUMNS)
    return FAIL_AT(error, ERROR_LIMIT, records->line, "it is past the limit of %d columns", CSV_MOST_COLUMNS);
  return !records->is_out_of_memory || FAIL_HOST_MEMORY(error);
}

static uint32_t count_fields(const Records *records, const char *comment, const char *end) {
  uint32_t count = 1;
  for (const char *text = comment + strspn(comment, "# "); text < end; text++)
    count += records->separator == ' ' ? is_blank(*text) : *text == records->separator;
  return count;
}

// Where the line's comment starts, or else its end. One may follow numbers, as in "1 2 # a note".
static size_t find_comment(Records *records, const Line *line) {
  const char *hash = records->comments == CHOICE_NO ? NULL : memchr(line->text, '#', line->size);
  if (!hash)
    return line->size;
  size_t at = (size_t)(hash - line->text);
  bool is_spaced = is_blank_or_line_end((unsigned char)hash[1]) || hash[1] == '#';
  if (strspn(line->text, records->separator == '\t' ? " " : " \t") < at) {
    const char *last = hash - 1;
    while (last > line->text && *last == ' ')
      last--;
    bool follows_numbers =
        strspn(line->text, "0123456789+-.eE,; \t") == at && is_digit(*last) && last < hash - 1;
    return follows_numbers && is_spaced ? at : line->size;
  }
  // A lone # is a common name for a first column.
  if (!records->comments && (hash[1] == ',' || hash[1] == ';' || starts_as_sheet_error(hash)))
    return line->size;
  records->comment_width = count_fields(records, hash, line->text + line->size);
  if (!records->comments && !is_spaced && !records->doubtful_line && records->comment_width >= records->width)
    records->doubtful_line = records->lines.number;
  return 0;
}

// Reads on to the end of a row whose quotes hold a line break.
static bool finish_quotes(Records *records, size_t size, Error *error) {
  for (Line line; records->parser.quoted; size += line.size_with_end) {
    if (size > CSV_MOST_ROW_BYTES)
      return FAIL_AT(error, ERROR_FILE, records->line,
                     "a quote is not closed within the limit of %d bytes in a row", CSV_MOST_ROW_BYTES);
    CsvStep step = lines_next(&records->lines, &line, error);
    if (step == STEP_END)
      return FAIL_AT(error, ERROR_FILE, records->line, "%s", "a quote is never closed");
    if (step == STEP_FAILED || !parse(records, line.text, line.size_with_end, error))
      return false;
  }
  return true;
}

CsvStep records_next(Records *records, Error *error) {
  records->follows_gap = records->has_bare_quote = false;
  records->comment_width = 0;
  for (;;) {
    Line line;
    CsvStep step = lines_next(&records->lines, &line, error);
    if (step != STEP_MADE)
      return step;
    records->line = records->lines.number;
    records->count = records->used = 0;
    records->text_size = 0;
    size_t size = line.size;
    if (!split_simple(records, &line)) {
      size = find_comment(records, &line);
      bool is_parsed = size == line.size
                           ? parse(records, line.text, line.size_with_end, error)
                           : parse(records, line.text, size, error) && parse(records, "\n", 1, error);
      if (!is_parsed || !finish_quotes(records, size, error))
        return STEP_FAILED;
    }
    if (records->used > 0)
      return STEP_MADE;
    records->follows_gap |= size == line.size;
  }
}
