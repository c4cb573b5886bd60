// Lines as rows of fields, through libcsv. Blank lines, rows of bare separators and comments are left out.
#pragma once

#include "io/csv/lines.h"

#include <csv.h>

// A byte's role in a simple line, as bits. All but the first end a bare field.
enum { ROLE_PADS = 1, ROLE_SEPARATES = 2, ROLE_QUOTES = 4, ROLE_ENDS = 8, ROLE_COMMENTS = 16 };

typedef struct {
  uint32_t start, size;
  bool is_absent;
} FieldPlace;

// Without its quotes, or else without the blanks around it. A zero follows it.
typedef struct {
  const char *text;
  uint32_t size;
  bool is_absent; // not even ""
} CsvField;

typedef struct {
  Lines lines;
  struct csv_parser parser;
  char separator;
  uint8_t roles[256];
  Choice comments;
  char *text;
  size_t text_size, text_capacity;
  FieldPlace *places;
  size_t places_capacity;
  bool is_out_of_memory;

  // Of the current row.
  uint32_t line, count;
  uint32_t used;          // fields, up to the last that is not absent
  bool follows_gap;       // a blank row lies above it
  bool has_bare_quote;    // inside a field that is not quoted
  uint32_t comment_width; // in fields, of the comment above it; 0 if there is none

  // The first comment that could also be a row of `width` fields, such as "#ff0000,red".
  uint32_t width, doubtful_line;
} Records;

// `records` starts as zeros, and needs closing even after a failure.
bool records_open(Records *records, FILE *file, Choice comments, Error *error);
void records_close(Records *records);

// Starts again, after the first `skipped` lines.
bool records_rewind(Records *records, char separator, uint64_t skipped, Error *error);

CsvStep records_next(Records *records, Error *error);

// Any past the last is absent.
static inline CsvField records_field(const Records *records, uint32_t index) {
  if (index >= records->used)
    return (CsvField){"", 0, true};
  FieldPlace place = records->places[index];
  return (CsvField){records->text + place.start, place.size, place.is_absent};
}
