// How places in the source are shown, and the errors that point at them.
#include "compiler/compilation.h"

#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>

enum {
  SHOWN_BYTES = 160,    // of a line
  SEARCHED_BYTES = 320, // for each end of a line, which may be as long as the source
  LEAST_MESSAGE = 120,  // that is kept beside a very long hint
};

typedef struct {
  char text[SHOWN_BYTES + sizeof "......"];
  int column; // of the position, on a terminal, from 0
} Excerpt;

// Combining marks take no column. East Asian scripts and emoji take two.
static int columns_of(uint32_t code) {
  static const struct {
    uint32_t first, last;
    int columns;
  } RANGES[] = {{0x300, 0x36f, 0},   {0x1100, 0x115f, 2},   {0x200b, 0x200f, 0},  {0x2e80, 0xa4cf, 2},
                {0xac00, 0xd7a3, 2}, {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0},  {0xff01, 0xff60, 2},
                {0xffe0, 0xffe6, 2}, {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2}};
  for (size_t i = 0; i < COUNT_OF(RANGES) && code >= RANGES[i].first; i++)
    if (code <= RANGES[i].last)
      return RANGES[i].columns;
  return 1;
}

// Copies the character at `from`, or one byte in its place if it is not safe to print. Moves both pointers
// on, and gives its columns.
static int copy_printable(char **to, const char **from) {
  uint32_t code;
  size_t size = utf8_decode(*from, &code);
  if (size == 0 || code < ' ' || (code >= 0x7f && code < 0xa0)) {
    *(*to)++ = size == 1 ? ' ' : '?';
    *from += larger(size, 1);
    return 1;
  }
  memcpy(*to, *from, size);
  *to += size;
  *from += size;
  return columns_of(code);
}

static bool is_blank(char byte) {
  return (unsigned char)byte <= ' ';
}

// The start of the character that `at` is in, but not before `least`.
static const char *character_start(const char *at, const char *least) {
  for (int i = 0; i < 3 && at > least && utf8_continues(*at); i++)
    at--;
  return at;
}

static Excerpt excerpt_at(Position at) {
  const char *text = at.file->text, *text_end = text + at.file->size;
  const char *mark = text + smaller(at.offset, at.file->size), *start = mark, *end = mark;
  while (start > text && start[-1] != '\n' && mark - start < SEARCHED_BYTES)
    start--;
  while (end < text_end && *end != '\n' && end - mark < SEARCHED_BYTES)
    end++;
  bool cut_before = start > text && start[-1] != '\n', cut_after = end < text_end && *end != '\n';
  while (start < mark && is_blank(*start))
    start++;
  while (end > start && is_blank(end[-1]))
    end--;

  // Cuts fall between characters, which may add three bytes at the start.
  enum { ROOM = SHOWN_BYTES - 3 };
  if (end - start > SHOWN_BYTES) {
    const char *first = start;
    if (mark - start > ROOM * 3 / 4)
      start = end - mark < ROOM / 2 ? end - ROOM : mark - ROOM / 2;
    if (end - start > ROOM) {
      end = character_start(start + ROOM, mark);
      cut_after = true;
    }
    start = character_start(start, first);
    cut_before |= start > first;
  }

  Excerpt excerpt = {.column = cut_before ? 3 : 0};
  char *to = put_text(excerpt.text, cut_before ? "..." : "");
  while (start < end) {
    bool is_before = start < mark;
    int columns = copy_printable(&to, &start);
    excerpt.column += is_before ? columns : 0;
  }
  put_text(to, cut_after ? "..." : "");
  return excerpt;
}

static unsigned line_number(Position at) {
  return at.file->lines_before + at.line;
}

const char *position_place(Compilation *c, Position at) {
  return format(c, "%s:%u", at.file->path ? at.file->path : "kernel source", line_number(at));
}

const char *position_line(Compilation *c, Position at) {
  Excerpt excerpt = excerpt_at(at);
  return copy_text(c, excerpt.text, strlen(excerpt.text));
}

// A place that is too long keeps its end.
static void set_place(Error *error, const char *place) {
  size_t length = strlen(place);
  bool is_cut = length >= sizeof error->place;
  if (is_cut)
    for (place += length - (sizeof error->place - sizeof "..."); utf8_continues(*place);)
      place++;
  snprintf(error->place, sizeof error->place, "%s%s", is_cut ? "..." : "", place);
}

// Makes the text safe to print, and no longer than `most` bytes.
static void tidy(char *text, size_t most) {
  char *to = text;
  for (const char *from = text; *from;) {
    char character[4], *end = character;
    if (*from == '\n')
      *end++ = *from++;
    else
      copy_printable(&end, &from);
    for (const char *byte = character; byte < end;)
      *to++ = *byte++;
  }
  *to = '\0';
  if ((size_t)(to - text) > most)
    put_text(text + (character_start(text + most - 3, text) - text), "...");
}

// "\n   12 | the line", and a mark under the column.
static const char *shown_line(Compilation *c, Position at) {
  Excerpt excerpt = excerpt_at(at);
  const char *number = format(c, "%5u", line_number(at));
  return format(c, "\n%s | %s\n%*s | %*s^", number, excerpt.text, (int)strlen(number), "", excerpt.column,
                "");
}

void fail_as(Compilation *c, ErrorKind kind, Position at, const char *hint, const char *pattern, ...) {
  char what[2 * ERROR_MESSAGE_SIZE];
  va_list values;
  va_start(values, pattern);
  vsnprintf(what, sizeof what, pattern, values);
  va_end(values);

  bool starts_with_place = at.file && !at.file->path && !at.file->is_placeless;
  const char *start = starts_with_place ? format(c, "%s: ", position_place(c, at)) : "";
  const char *line = at.file ? shown_line(c, at) : "";
  char *end = format(c, "%s%s", hint ? "\nhint: " : "", hint ? hint : "");
  size_t room = ERROR_MESSAGE_SIZE - 1 - strlen(start) - strlen(line);
  tidy(end, room - smaller(strlen(what), LEAST_MESSAGE));
  tidy(what, room - strlen(end));
  error_set(c->error, kind, "%s%s%s%s", start, what, line, end);
  if (at.file && at.file->path)
    set_place(c->error, position_place(c, at));
  longjmp(c->escape, 1);
}

void fail_internally(Compilation *c, const char *pattern, ...) {
  char what[ERROR_MESSAGE_SIZE];
  va_list values;
  va_start(values, pattern);
  vsnprintf(what, sizeof what, pattern, values);
  va_end(values);
  fail(c, (Position){0}, "please report it, with the kernel's source", INTERNAL_FAILURE ": %s", what);
}

void check_limit(Compilation *c, Position at, Limit limit, uint64_t amount) {
  const LimitInfo *info = &LIMIT_INFO[limit];
  if (amount > info->most)
    fail_as(c, ERROR_LIMIT, at, limit == LIMIT_ARGUMENT_BYTES ? "give a large array as a vec" : NULL,
            "this is past the limit of %u %s", info->most, info->words);
}
