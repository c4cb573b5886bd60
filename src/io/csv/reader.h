// Reads a table of text, a chunk of rows at a time.
//
// Each column's type is guessed from the first rows, and a pass over the file both converts the cells and
// tallies them. A column whose tally proves the guess wrong is read again, so no row has to be kept.
#pragma once

#include "io/csv/layout.h"
#include "io/csv/plain.h"

typedef struct {
  CsvOptions options;
  Records records;
  Layout layout;
  Arena arena;

  Column *columns;
  uint32_t count;      // of columns
  uint32_t first_line; // of the header, or else the first row
  bool has_header;
  uint32_t most_rows; // that the file has room for
  uint32_t rows;      // that this pass has read

  PlainRows plain; // with no cells if this pass cannot use it
  uint32_t chunk_rows, passes, first_pass_rows;
  uint32_t total_line; // of the last row, if it is called a total

  // Counts of fields. Empty ones at the end of a row may be only trailing separators.
  uint32_t first_used;                // by the first row
  uint32_t widest_count;              // that any row has used
  uint32_t least_count;               // that a row must have
  uint32_t fewest_count, fewest_line; // of the shortest row
} CsvReader;

// Finds the columns. `reader` starts as zeros, and needs closing even after a failure; the file stays open.
bool csv_open(CsvReader *reader, FILE *file, const CsvOptions *options, Error *error);
void csv_close(CsvReader *reader);

// Starts a pass over the columns that are due, if any are. Once none is, `is_wanted` says which the table
// has.
CsvStep csv_next_pass(CsvReader *reader, Error *error);

// Fills the chunks of those columns with `count` more rows.
CsvStep csv_next_chunk(CsvReader *reader, uint32_t *count, Error *error);
