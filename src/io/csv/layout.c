#include "io/csv/layout.h"

#include "base/numbers.h"
#include "io/csv/cell.h"
#include "os/extensions.h"

enum {
  SAMPLE_ROWS = 100,
  SAMPLE_BYTES = 1 << 18,
  FEWEST_SAMPLE_ROWS = 8,
  TELLING_ROWS = 20,
  TELLING_DIGITS = 7
};

// A row, as one separator splits it.
typedef struct {
  uint32_t line, count, used, numbers, words, filled;
  bool follows_gap, has_bare_quote;
  bool has_leftovers;      // a word holds another separator
  bool may_be_one_number;  // as 1,5 may
  bool may_be_grouped;     // as 1,234,567.5 or 1 234 may
  bool follows_empty_cell; // that is, ""
  bool has_space;          // in its first field
  bool is_prose;           // a space follows each separator
  uint64_t first_digits;   // of its first field
  char last_start[3];      // of its last field
} Row;

typedef struct {
  char separator;
  Row rows[SAMPLE_ROWS];
  uint32_t count;
  uint32_t width;   // that the most rows fit
  uint32_t fitting; // rows; 0 if the separator splits none
  uint32_t words;   // in the later half of the rows, which is clear of the header
  int score;
} Sample;

static Row describe_row(const Records *records, const CsvOptions *options) {
  Row row = {.line = records->line,
             .count = records->count,
             .follows_gap = records->follows_gap,
             .has_bare_quote = records->has_bare_quote,
             .is_prose = records->count > 1,
             .may_be_one_number = records->count <= 2,
             .may_be_grouped = records->separator == ',' || records->separator == ' '};
  for (uint32_t i = 0; i < records->count; i++) {
    CsvField field = records_field(records, i);
    Cell cell;
    cell_read(field.text, field.size, options, &cell);
    row.used = field.size ? i + 1 : row.used;
    row.filled += field.size > 0;
    row.numbers += cell_is_number(&cell);
    row.words += cell.kind == CELL_WORD;
    row.has_leftovers |= cell.kind == CELL_WORD && strpbrk(field.text, ",;\t|");
    bool follows_space = i > 0 && !field.is_absent && field.text[-1] == ' ';
    row.is_prose &= i == 0 || follows_space;
    row.may_be_one_number &= cell.kind == CELL_WHOLE && (i == 0 || (is_digit(*field.text) && !follows_space));
    row.may_be_grouped &= cell_is_number(&cell) && (i == 0 || strspn(field.text, "0123456789") == 3);
    row.first_digits = i == 0 ? cell.decimal.digits : row.first_digits;
  }
  row.has_space = strchr(records_field(records, 0).text, ' ');
  strncpy(row.last_start, records_field(records, records->count - 1).text, sizeof row.last_start - 1);
  return row;
}

// Empty fields at its end may be cells, or only trailing separators.
static bool has_width(const Row *row, uint32_t width) {
  return row->used <= width && width <= row->count;
}

static bool fits(const Sample *sample, const Row *row) {
  return has_width(row, sample->width) && (row->count > 1 || !sample->fitting);
}

// A row gives a point for fitting and one for splitting cleanly.
static void rate(Sample *sample) {
  const Row *end = sample->rows + sample->count;
  for (const Row *model = sample->rows; model < end; model++) {
    if (model->used == sample->width && sample->fitting)
      continue;
    uint32_t fitting = 0;
    for (const Row *row = sample->rows; row < end; row++)
      fitting += row->count > 1 && has_width(row, model->used);
    if (fitting > sample->fitting || (fitting && fitting == sample->fitting && model->used > sample->width)) {
      sample->fitting = fitting;
      sample->width = model->used;
    }
  }
  sample->score = (int)sample->fitting;
  for (const Row *row = sample->rows; row < end; row++) {
    sample->score += row->has_bare_quote ? -1 : row->filled > 1 && !row->has_leftovers;
    sample->words += row >= sample->rows + sample->count / 2 ? row->words : 0;
  }
}

// Rival separators must be rated on the same rows. With no rival, a few rows of numbers settle the matter.
static bool is_enough(const Lines *lines, const Sample *sample, size_t bytes, size_t numeric_rows) {
  int separators = 0;
  for (size_t i = 0; i < COUNT_OF(lines->has_separator); i++)
    separators += lines->has_separator[i];
  return sample->count == SAMPLE_ROWS || (separators <= 1 && numeric_rows == TELLING_ROWS) ||
         (bytes > SAMPLE_BYTES && sample->count >= FEWEST_SAMPLE_ROWS);
}

static bool take_sample(Records *records, const CsvOptions *options, Layout layout, Sample *sample,
                        Error *error) {
  *sample = (Sample){.separator = layout.separator, .width = 1};
  if (!records_rewind(records, layout.separator, layout.skipped, error))
    return false;
  bool was_empty = false;
  for (size_t bytes = 0, numeric_rows = 0; !is_enough(&records->lines, sample, bytes, numeric_rows);
       bytes += records->text_size) {
    CsvStep step = records_next(records, error);
    if (step == STEP_FAILED && error->kind == ERROR_MEMORY)
      return false;
    if (step != STEP_MADE)
      break;
    Row row = describe_row(records, options);
    row.follows_empty_cell = was_empty;
    row.follows_gap |= was_empty;
    was_empty = row.filled == 0;
    numeric_rows +=
        row.count > 1 && row.numbers == row.count && !(layout.separator == ',' && row.may_be_one_number);
    if (row.filled > 0)
      sample->rows[sample->count++] = row;
  }
  rate(sample);
  return true;
}

static bool has_numbers(const Sample *sample, uint32_t from) {
  for (uint32_t i = from; i < sample->count; i++)
    if (sample->rows[i].numbers)
      return true;
  return false;
}

// Any text has spaces, so they part columns only where there are numbers among them.
static bool is_spaced_table(const Sample *sample) {
  if (!sample->fitting)
    return false;
  uint32_t with_numbers = 0;
  for (const Row *row = sample->rows; row < sample->rows + sample->count; row++) {
    if (row->count > 1 && row->words == 0)
      return true;
    with_numbers += row->numbers && fits(sample, row);
  }
  bool is_framed =
      fits(sample, &sample->rows[sample->count - 1]) || (with_numbers > 1 && fits(sample, sample->rows));
  return 2 * with_numbers >= sample->count && is_framed;
}

static bool refuse_separators(const Sample *sample, const char *question, char one, char other,
                              Error *error) {
  char names[2][3] = {{one}, {other}};
  for (int i = 0; i < 2; i++)
    if (names[i][0] == '\t')
      memcpy(names[i], "\\t", 3);
  return FAIL_AT(error, ERROR_FILE, sample->rows[0].line,
                 "%s\nhint: set separator = \"%s\" or separator = \"%s\"", question, names[0], names[1]);
}

// Above 0 if `a` is the better reading.
static int64_t compare(const Sample *a, const Sample *b) {
  if (!a->fitting || !b->fitting)
    return (int64_t)a->fitting - b->fitting;
  // Splitting a tabbed table at spaces too would lose its empty cells, so it has to reveal more numbers.
  if (a->separator == ' ' && b->separator == '\t' && 2 * b->fitting >= b->count)
    return a->words < b->words && a->score >= b->score ? 1 : -1;
  return a->score != b->score ? a->score - b->score : (int64_t)b->words - a->words;
}

// Whether `a` needs no title, and reveals numbers that `b` leaves inside words.
static bool explains_more(const Sample *a, const Sample *b) {
  return a->fitting == a->count && a->count >= b->count && b->fitting < b->count && a->words < b->words &&
         b->separator != '\t';
}

// Whether all the rows from the first with a number could be numbers with a decimal comma. Their name may
// have a comma too, as "Price, net" has.
static bool may_be_one_column(const Sample *sample) {
  bool has_begun = false;
  for (const Row *row = sample->rows; row < sample->rows + sample->count; row++) {
    has_begun |= row->numbers > 0;
    if (has_begun ? !row->may_be_one_number : row->count > 1 && !row->is_prose)
      return false;
  }
  return has_begun && sample->separator == ',' && sample->fitting;
}

static bool choose_separator(Records *records, const CsvOptions *options, uint64_t skipped, Sample *best,
                             Error *error) {
  if (!take_sample(records, options, (Layout){',', skipped}, best, error))
    return false;
  // A single column has to be read with a separator that is not its decimal mark.
  if (options->decimal == ',' && (!best->fitting || may_be_one_column(best)) &&
      !take_sample(records, options, (Layout){';', skipped}, best, error))
    return false;
  char rival = 0;
  for (size_t i = 1; CSV_SEPARATORS[i]; i++) {
    Sample sample;
    if (!records->lines.has_separator[i] || CSV_SEPARATORS[i] == best->separator)
      continue;
    if (!take_sample(records, options, (Layout){CSV_SEPARATORS[i], skipped}, &sample, error))
      return false;
    if (sample.separator == ' ' && !is_spaced_table(&sample)) {
      if (!best->fitting && sample.fitting == sample.count && sample.count > 1)
        return refuse_separators(&sample, "the words could be several columns, or one", ' ', ',', error);
      continue;
    }
    int64_t lead = compare(&sample, best);
    if (lead > 0) {
      *best = sample;
      rival = 0;
    } else if (sample.fitting && (lead == 0 || explains_more(&sample, best))) {
      rival = sample.separator;
    }
  }
  return !rival ||
         refuse_separators(best, "two separators fit it equally well", best->separator, rival, error);
}

// One piece of text, at the start of a row that has room for more.
static bool is_caption(const Sample *sample, const Row *row) {
  return sample->width > 1 && row->used == 1 && row->words == 1;
}

// A table's first column often has no name.
static bool is_heading(const Sample *sample, const CsvOptions *options, uint32_t index) {
  const Row *row = &sample->rows[index];
  return index < sample->count && options->header != CHOICE_NO && fits(sample, row) && row->numbers == 0 &&
         row->words >= larger(1, sample->width - 1) && !is_caption(sample, row);
}

static bool may_be_title(const Sample *sample, const CsvOptions *options, uint32_t index) {
  const Row *row = &sample->rows[index];
  if (is_caption(sample, row) || (!fits(sample, row) && row->words > 0))
    return true;
  return index + 2 < sample->count && row->numbers < row[2].numbers && row[1].follows_gap &&
         is_heading(sample, options, index + 1) && (row->words > 0 || row->numbers == 0);
}

// The number of rows above the table. A row that may be data stays, to be read or refused as such.
static uint32_t count_titles(const Sample *sample, const CsvOptions *options) {
  uint32_t count = 0, captions = 0, lone_lines = 0, numbers = 0;
  for (; count < sample->count && may_be_title(sample, options, count); count++) {
    const Row *row = &sample->rows[count];
    captions += is_caption(sample, row);
    lone_lines += lone_lines == count && is_caption(sample, row) && !fits(sample, row);
    numbers += row->numbers;
  }
  if (count == sample->count)
    return 0;
  const Row *first = &sample->rows[count];
  if (count + 1 == sample->count && !first->follows_gap && (first->words || count > 1))
    return 0;
  bool is_above_header =
      is_heading(sample, options, count) && (captions == count || has_numbers(sample, count));
  bool is_set_apart = first->follows_gap && first->words == 0 && numbers == 0;
  return is_above_header || is_set_apart ? count : lone_lines;
}

// Whether the last fields of pairs are more like fractions than a column: one is missing or starts with a
// zero, or they are all sorts of single digits beside no rising key.
static bool has_fractions(const Row *first, const Row *end) {
  unsigned digits = 0;
  bool are_tenths = end - first >= TELLING_ROWS, has_key = true;
  for (const Row *row = first; row < end; row++) {
    if (row->count == 1 || (row->last_start[0] == '0' && row->last_start[1]))
      return true;
    are_tenths &= is_digit(row->last_start[0]) && !row->last_start[1];
    digits |= are_tenths ? 1U << (row->last_start[0] - '0') : 0;
    has_key &= row == first || row->first_digits > row[-1].first_digits;
  }
  return are_tenths && !has_key && count_ones(digits) >= TELLING_DIGITS;
}

// A first row that is set apart may be a title. That matters if text follows, or an empty cell.
static bool check_first_row(const Sample *sample, Error *error) {
  const Row *first = sample->rows;
  if (sample->count < 3 || !first[1].follows_gap || first[2].follows_gap)
    return true;
  bool is_phrase = !sample->fitting && first->has_space && first->words;
  return (has_numbers(sample, 0) && !(is_phrase && first[1].follows_empty_cell)) ||
         FAIL_AT(error, ERROR_FILE, first->line,
                 "it could be a title or a header\nhint: set skip = %u or skip = 0", first[1].line - 1);
}

// A single column shows no separator, so its header and a title look alike.
static bool check_single_column(const Sample *sample, const CsvOptions *options, uint32_t titles,
                                Error *error) {
  const Row *first = &sample->rows[titles], *end = sample->rows + sample->count;
  bool may_be_grouped = titles > 0 && sample->fitting && !first->follows_gap;
  for (const Row *row = first; row < end; row++)
    may_be_grouped &= row->may_be_grouped;
  if (!options->decimal && may_be_one_column(sample) &&
      (first->is_prose ? has_fractions(first + 1, end) : titles > 0 || has_fractions(first, end)))
    return FAIL_AT(error, ERROR_FILE, first->line, "%s",
                   "the commas could be decimal marks in one column, or separators of two\n"
                   "hint: set decimal = \",\" or separator = \",\"");
  if (may_be_grouped)
    return FAIL_AT(error, ERROR_FILE, first->line,
                   "this could be one column with thousands separators, or several below a title\n"
                   "hint: set separator = \"%c\" for several; for one, set separator = \";\" and 'decimal'",
                   sample->separator);
  if (titles > 0 && sample->separator == ' ' && first->numbers && first->words)
    return refuse_separators(sample, "this could be a title above several columns, or the name of one", ' ',
                             ',', error);
  return true;
}

// Excel takes a first line such as sep=; for the separator.
static bool read_separator_line(Lines *lines, Layout *layout, Error *error) {
  Line line;
  CsvStep step = lines_rewind(lines, 0, error) ? lines_next(lines, &line, error) : STEP_FAILED;
  if (step == STEP_MADE && line.size == 5 && is_spelled(line.text, 4, "sep=") && line.text[4] != '"') {
    if (!layout->separator)
      layout->separator = line.text[4];
    layout->skipped = larger(layout->skipped, 1);
  }
  return step != STEP_FAILED;
}

bool layout_find(Records *records, const CsvOptions *options, Layout *layout, Error *error) {
  *layout = (Layout){options->separator, options->skip > 0 ? (uint64_t)options->skip : 0};
  Sample sample;
  if (!read_separator_line(&records->lines, layout, error))
    return false;
  bool is_given = layout->separator;
  if (is_given ? !take_sample(records, options, *layout, &sample, error)
               : !choose_separator(records, options, layout->skipped, &sample, error))
    return false;
  layout->separator = sample.separator;
  uint32_t titles = options->skip < 0 ? count_titles(&sample, options) : 0;
  if (titles > 0)
    layout->skipped = sample.rows[titles].line - 1;
  else if (options->skip < 0 && options->header != CHOICE_NO && !check_first_row(&sample, error))
    return false;
  return is_given || check_single_column(&sample, options, titles, error);
}
