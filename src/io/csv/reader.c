#include "io/csv/reader.h"

#include "base/numbers.h"
#include "io/csv/header.h"
#include "io/csv/label.h"

#include <math.h>

enum { LINES_PER_SAMPLE_ROW = 100, FEWEST_SAMPLE_ROWS = 20, CHUNK_CELLS = 1 << 17, FEWEST_CHUNK_ROWS = 64 };

// A row may lack this many of the first row's trailing separators. Each is a column until the end proves it
// empty.
enum { MOST_LACKING = 16 };

static bool rewind_table(CsvReader *reader, Error *error) {
  return records_rewind(&reader->records, reader->layout.separator, reader->layout.skipped, error);
}

// NULL if the host has no memory.
static Top *copy_first_row(CsvReader *reader) {
  const Records *records = &reader->records;
  reader->first_line = records->line;
  reader->count = records->count;
  reader->first_used = records->used;
  reader->least_count = reader->count - (uint32_t)smaller(reader->count - records->used, MOST_LACKING);
  reader->columns = arena_allocate(&reader->arena, reader->count * sizeof *reader->columns);
  Top *tops = arena_allocate(&reader->arena, reader->count * sizeof *tops);
  char *text = arena_allocate(&reader->arena, records->text_size);
  if (!reader->columns || !tops || !text)
    return NULL;
  memcpy(text, records->text, records->text_size);
  for (uint32_t i = 0; i < reader->count; i++) {
    reader->columns[i].number = i + 1;
    tops[i] = (Top){.field = records_field(records, i), .below = &reader->columns[i].tally};
    if (i < records->used)
      tops[i].field.text = text + records->places[i].start;
  }
  return tops;
}

static bool refuse_ragged(const CsvReader *reader, uint32_t line, uint32_t count, uint32_t expected,
                          Error *error) {
  return FAIL_AT(
      error, ERROR_FILE, line,
      "it has %u cell%s, but line %u has %u\nhint: text that holds a separator needs quotes; 'separator' "
      "and 'decimal' set the marks, and 'skip' and 'rows' leave out lines above and below a table",
      count, count == 1 ? "" : "s", reader->first_line, expected);
}

static CsvStep next_row(CsvReader *reader, Error *error) {
  const Records *records = &reader->records;
  CsvStep step = records_next(&reader->records, error);
  if (step == STEP_MADE && (records->used > reader->count || records->count < reader->least_count))
    return refuse_ragged(reader, records->line, records->count, reader->count, error);
  return step;
}

static void sample_field(CsvReader *reader, Top *tops, uint32_t index, CsvField field) {
  Cell cell;
  cell_read(field.text, field.size, &reader->options, &cell);
  tally_add(&reader->columns[index].tally, &cell, field, reader->records.line);
  top_compare(&tops[index], &cell, field);
}

// Samples the first rows. A fault in them is left for the first pass, which may stop short of it.
static bool study_start(CsvReader *reader, Top *tops, Error *error) {
  FirstRow first = {tops, reader->count, reader->first_line,
                    reader->count > 1 && reader->records.comment_width == reader->count};
  uint64_t rows = larger(reader->records.lines.most_lines / LINES_PER_SAMPLE_ROW, FEWEST_SAMPLE_ROWS);
  for (; rows > 0 && next_row(reader, error) == STEP_MADE; rows--)
    for (uint32_t i = 0; i < reader->count; i++)
      sample_field(reader, tops, i, records_field(&reader->records, i));
  if (!header_find(&first, &reader->options, &reader->has_header, error))
    return false;
  for (uint32_t i = 0; i < reader->count; i++) {
    const char *name = tops[i].field.text;
    if (!reader->has_header)
      sample_field(reader, tops, i, tops[i].field);
    else if (*name)
      reader->columns[i].name =
          name + (label_is_guarded(name) || (*name == '\'' && !name[strspn(name, "' ")]));
  }
  return true;
}

bool csv_open(CsvReader *reader, FILE *file, const CsvOptions *options, Error *error) {
  Records *records = &reader->records;
  reader->options = *options;
  if (!records_open(records, file, options->comments, error) ||
      !layout_find(records, options, &reader->layout, error) || !rewind_table(reader, error))
    return false;
  CsvStep step = records_next(records, error);
  if (step == STEP_END)
    return FAIL(error, ERROR_FILE, "it has no rows%s",
                records->doubtful_line ? "\nhint: comments = false reads the lines that start with #" : "");
  if (step == STEP_FAILED)
    return false;
  Top *tops = copy_first_row(reader);
  if (!tops)
    return FAIL_HOST_MEMORY(error);
  if (!study_start(reader, tops, error))
    return false;
  records->width = reader->first_used;
  uint64_t most_rows = smaller(records->lines.most_lines, records->lines.bytes / reader->least_count + 1);
  reader->most_rows = (uint32_t)(options->rows < 0 ? most_rows : smaller(most_rows, (uint64_t)options->rows));
  return true;
}

void csv_close(CsvReader *reader) {
  records_close(&reader->records);
  arena_free(&reader->arena);
}

static bool refuse_change(Error *error) {
  return FAIL(error, ERROR_FILE, "it changed while it was being read");
}

// A row that is called a total, and is one, would count everything twice.
static bool check_total(const CsvReader *reader, Error *error) {
  if (!reader->total_line || reader->options.rows >= 0 || reader->rows < 3)
    return true;
  for (const Column *column = reader->columns; column < reader->columns + reader->count; column++)
    if (column->last != 0 && fabs(column->last - column->sum) <= 1e-3 * fabs(column->last))
      return FAIL_AT(
          error, ERROR_FILE, reader->total_line,
          "the last row is a total of those above\nhint: rows = %u leaves it out, and rows = %u keeps it",
          reader->rows - 1, reader->rows);
  return true;
}

// Above numbers, such a line can only be a comment.
static bool check_comments(const CsvReader *reader, Error *error) {
  const Tally *first = &reader->columns[0].tally;
  if (!reader->records.doubtful_line || (tally_numbers(first) > 0 && !tally_is_wordy(first)))
    return true;
  return FAIL_AT(
      error, ERROR_FILE, reader->records.doubtful_line, "%s",
      "it starts with #, and could be a comment or a row\nhint: set comments = true or comments = false");
}

// Checks what only the whole file shows.
static bool check_table(CsvReader *reader, Error *error) {
  if (!check_comments(reader, error) || !check_total(reader, error))
    return false;
  Tally marks = {0};
  for (Column *column = reader->columns; column < reader->columns + reader->count; column++) {
    if (!column->is_wanted)
      continue;
    if (!column_check(column, error))
      return false;
    if (column->is_typed ? column->type : tally_type(&column->tally))
      tally_join_marks(&marks, &column->tally);
  }
  return reader->options.decimal || tally_check_marks(&marks, reader->layout.separator, error);
}

// Leaves out the columns that only trailing separators made.
static bool trim_table(CsvReader *reader, Error *error) {
  for (uint32_t i = reader->widest_count; i < reader->count; i++)
    reader->columns[i].is_wanted = false;
  return reader->fewest_count >= reader->widest_count ||
         refuse_ragged(reader, reader->fewest_line, reader->fewest_count, reader->widest_count, error);
}

static bool start_pass(CsvReader *reader, uint32_t due, Error *error) {
  reader->chunk_rows = (uint32_t)smaller(larger(CHUNK_CELLS / due, FEWEST_CHUNK_ROWS), reader->most_rows + 1);
  for (Column *column = reader->columns; column < reader->columns + reader->count; column++) {
    if (!column->is_due)
      continue;
    column->tally = (Tally){0};
    column->chunk = arena_allocate(&reader->arena, reader->chunk_rows * sizeof(Number));
    if (!column->chunk)
      return FAIL_HOST_MEMORY(error);
  }
  PlainCell *cells =
      reader->options.missing ? NULL : arena_allocate(&reader->arena, reader->count * sizeof *cells);
  reader->plain = (PlainRows){reader->columns,         cells,
                              reader->count,           reader->layout.separator,
                              reader->options.decimal, reader->records.roles};
  reader->rows = 0;
  reader->fewest_count = reader->count;
  reader->widest_count = reader->first_used;
  if (!rewind_table(reader, error))
    return false;
  CsvStep step = reader->has_header ? records_next(&reader->records, error) : STEP_END;
  reader->records.doubtful_line = 0;
  return step != STEP_FAILED;
}

CsvStep csv_next_pass(CsvReader *reader, Error *error) {
  if (reader->passes == 1) {
    reader->first_pass_rows = reader->rows;
    if (!trim_table(reader, error) || !check_table(reader, error))
      return STEP_FAILED;
  }
  uint32_t due = 0;
  for (Column *column = reader->columns; column < reader->columns + reader->count; column++) {
    const Type *type = column->is_typed ? column->type : tally_type(&column->tally);
    column->is_due = column->is_wanted && (reader->passes == 0 || type != column->type);
    column->type = type;
    due += column->is_due;
  }
  if (reader->passes++ == 2 && (due > 0 || reader->rows != reader->first_pass_rows))
    return refuse_change(error);
  return due == 0 ? STEP_END : start_pass(reader, due, error);
}

static bool is_called_total(CsvField field) {
  if (*field.text <= '9')
    return false;
  return (field.size >= 5 && is_spelled(field.text, 5, "total")) ||
         is_spelled(field.text, field.size, "sum") || is_spelled(field.text, field.size, "grand total");
}

static bool add_row(CsvReader *reader, uint32_t index, Error *error) {
  const Records *records = &reader->records;
  if (reader->rows++ == reader->most_rows)
    return refuse_change(error);
  if (records->count < reader->fewest_count) {
    reader->fewest_count = records->count;
    reader->fewest_line = records->line;
  }
  reader->widest_count = (uint32_t)larger(reader->widest_count, records->used);
  reader->total_line = is_called_total(records_field(records, 0)) ? records->line : 0;
  for (uint32_t i = 0; i < reader->count; i++)
    if (reader->columns[i].is_due &&
        !column_add(&reader->columns[i], records_field(records, i), records->line, index, &reader->options,
                    &reader->arena, error))
      return false;
  return true;
}

static uint32_t add_plain_rows(CsvReader *reader, uint32_t index) {
  uint32_t most = (uint32_t)smaller(reader->chunk_rows - index, reader->most_rows - reader->rows);
  uint32_t count = plain_add_rows(&reader->plain, &reader->records.lines, index, most);
  if (count > 0) {
    reader->rows += count;
    reader->widest_count = reader->count;
    reader->total_line = 0;
  }
  return count;
}

CsvStep csv_next_chunk(CsvReader *reader, uint32_t *count, Error *error) {
  for (*count = 0;; ++*count) {
    *count += reader->plain.cells ? add_plain_rows(reader, *count) : 0;
    bool is_done = *count == reader->chunk_rows || reader->rows == reader->options.rows;
    CsvStep step = is_done ? STEP_END : next_row(reader, error);
    if (step == STEP_END)
      return *count > 0 ? STEP_MADE : STEP_END;
    if (step == STEP_FAILED || !add_row(reader, *count, error))
      return STEP_FAILED;
  }
}
