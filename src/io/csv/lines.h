// A file of UTF-8 as lines, which can be read many times. A line ends with LF, CR LF or CR.
#pragma once

#include "io/csv/options.h"

#include <stdio.h>

#define CSV_SEPARATORS ",;\t| "

typedef struct {
  FILE *file;
  FILE *copy; // of a pipe, on disk
  fpos_t origin;
  char *buffer;
  size_t capacity, start, end;
  bool is_drained, is_at_origin; // whether the buffer has the file's last byte, and its first
  uint32_t number;               // of the last line that was read

  // Of the whole file.
  uint64_t bytes, most_lines;
  bool is_ascii;
  bool has_separator[sizeof CSV_SEPARATORS - 1];
} Lines;

// It lasts until the next is read.
typedef struct {
  char *text;
  size_t size, size_with_end;
} Line;

// Measures the file. `lines` starts as zeros, and needs closing even after a failure; the file stays open.
bool lines_open(Lines *lines, FILE *file, Error *error);
void lines_close(Lines *lines);

// The next line will be the one after the first `skipped`.
bool lines_rewind(Lines *lines, uint64_t skipped, Error *error);

CsvStep lines_next(Lines *lines, Line *line, Error *error);
