#include "io/csv/lines.h"

#include "base/numbers.h"
#include "base/utf8.h"
#include "os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Past its capacity, the buffer has room for a last line's missing end, and a zero.
enum { BLOCK = 1 << 16, SPARE = 2 };

static bool fail_with_errno(Error *error, const char *doing) {
  return FAIL(error, ERROR_FILE, "%s%s", doing, file_problem(errno));
}

static bool resize(Lines *lines, size_t capacity, Error *error) {
  char *buffer = realloc(lines->buffer, capacity + SPARE);
  if (!buffer)
    return FAIL_HOST_MEMORY(error);
  lines->buffer = buffer;
  lines->capacity = capacity;
  return true;
}

// Returns the number of line ends. A CR LF that lies across two blocks counts twice.
static uint32_t measure_block(Lines *lines, size_t size) {
  const unsigned char *bytes = (const unsigned char *)lines->buffer;
  uint32_t ends = 0;
  unsigned char bits = 0;
  // Counting in bytes lets the compiler use the widest vectors.
  for (size_t at = 0; at < size;) {
    unsigned char some = 0;
    for (size_t stop = smaller(size, at + 128); at < stop; at++) {
      some += (bytes[at] == '\n') | ((bytes[at] == '\r') & (bytes[at + 1] != '\n'));
      bits |= bytes[at];
    }
    ends += some;
  }
  for (size_t i = 0; i < COUNT_OF(lines->has_separator); i++)
    lines->has_separator[i] = lines->has_separator[i] || memchr(bytes, CSV_SEPARATORS[i], size);
  lines->is_ascii &= bits < 0x80;
  lines->bytes += size;
  return ends;
}

// Stops early where lines_next is sure to fail, as the input may have no end.
static bool measure(Lines *lines, Error *error) {
  lines->is_ascii = true;
  lines->most_lines = 1;
  for (size_t size = BLOCK, unbroken = 0; size == BLOCK && unbroken <= CSV_MOST_ROW_BYTES;) {
    size = fread(lines->buffer, 1, BLOCK, lines->file);
    if (ferror(lines->file))
      return fail_with_errno(error, "");
    if (lines->copy && (fwrite(lines->buffer, 1, size, lines->copy) < size || fflush(lines->copy) != 0))
      return fail_with_errno(error, "cannot copy it to a temporary file: ");
    lines->buffer[size] = '\0';
    uint32_t ends = measure_block(lines, size);
    unbroken = ends ? 0 : unbroken + size;
    lines->most_lines += ends;
    if (lines->most_lines > CSV_MOST_LINES)
      return FAIL(error, ERROR_LIMIT, "it is past the limit of 2^31 - 1 lines");
    if (memchr(lines->buffer, 0, size))
      break;
  }
  return true;
}

bool lines_open(Lines *lines, FILE *file, Error *error) {
  lines->file = file;
  uint64_t size;
  bool is_pipe = !count_bytes_left(file, &size) || fgetpos(file, &lines->origin) != 0;
  if (is_pipe && (!(lines->copy = open_temporary()) || fgetpos(lines->copy, &lines->origin) != 0))
    return fail_with_errno(error, "cannot make a temporary file for a copy of it: ");
  if (!resize(lines, BLOCK, error) || !measure(lines, error))
    return false;
  lines->file = is_pipe ? lines->copy : file;
  return true;
}

void lines_close(Lines *lines) {
  if (lines->copy)
    fclose(lines->copy);
  free(lines->buffer);
}

// Keeps the line that has begun.
static bool refill(Lines *lines, Error *error) {
  size_t kept = lines->end - lines->start;
  memmove(lines->buffer, lines->buffer + lines->start, kept);
  if (2 * kept > lines->capacity && !resize(lines, 2 * lines->capacity, error))
    return false;
  lines->is_at_origin = false;
  lines->start = 0;
  lines->end = kept + fread(lines->buffer + kept, 1, lines->capacity - kept, lines->file);
  lines->is_drained = lines->end < lines->capacity;
  if (lines->is_drained && lines->end > 0 && lines->buffer[lines->end - 1] != '\n')
    lines->buffer[lines->end++] = '\n';
  lines->buffer[lines->end] = '\0';
  return !ferror(lines->file) || fail_with_errno(error, "");
}

bool lines_rewind(Lines *lines, uint64_t skipped, Error *error) {
  if (!lines->is_at_origin) {
    lines->start = lines->end = 0;
    if (fsetpos(lines->file, &lines->origin) != 0)
      return fail_with_errno(error, "");
    if (!refill(lines, error))
      return false;
    lines->is_at_origin = true;
  }
  lines->start = strncmp(lines->buffer, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  lines->number = 0;
  CsvStep step = STEP_MADE;
  for (Line line; step == STEP_MADE && lines->number < skipped;)
    step = lines_next(lines, &line, error);
  return step != STEP_FAILED;
}

static bool check_line(const Lines *lines, const char *text, size_t size, Error *error) {
  static const char HINT[] = "hint: save it as UTF-8, or convert it with iconv";
  if (size > CSV_MOST_ROW_BYTES)
    return FAIL_AT(error, ERROR_LIMIT, lines->number, "it is past the limit of %d bytes in a row",
                   CSV_MOST_ROW_BYTES);
  if (!text[size])
    return FAIL_AT(error, ERROR_FILE, lines->number,
                   "it has a zero byte, so it is binary or UTF-16, not UTF-8\n%s", HINT);
  uint32_t code;
  for (size_t at = 0, step; !lines->is_ascii && at < size; at += step) {
    step = utf8_decode(text + at, &code);
    if (step == 0)
      return FAIL_AT(error, ERROR_FILE, lines->number,
                     "the byte 0x%02X is not UTF-8; it may be Latin-1, Windows-1252 or UTF-16\n%s",
                     (unsigned char)text[at], HINT);
  }
  return true;
}

CsvStep lines_next(Lines *lines, Line *line, Error *error) {
  char *text = lines->buffer + lines->start;
  size_t size = strcspn(text, "\r\n");
  // One byte more tells CR from CR LF.
  while (lines->start + size + 1 >= lines->end && !lines->is_drained && size <= CSV_MOST_ROW_BYTES) {
    if (!refill(lines, error))
      return STEP_FAILED;
    text = lines->buffer;
    size = strcspn(text, "\r\n");
  }
  if (lines->start == lines->end)
    return STEP_END;
  lines->number++;
  if (!check_line(lines, text, size, error))
    return STEP_FAILED;
  *line = (Line){text, size, size + 1 + (text[size] == '\r' && text[size + 1] == '\n')};
  lines->start += line->size_with_end;
  return STEP_MADE;
}
