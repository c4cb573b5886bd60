// Tells a header from a first row of data, by how it differs from the rows below.
#pragma once

#include "io/csv/tally.h"

// A cell of the first row, and a sample of those below it.
typedef struct {
  CsvField field;
  const Tally *below;
  bool is_repeated, has_year_below;
} Top;

typedef struct {
  Top *tops;
  uint32_t count, line;
  bool follows_like_comment; // one with as many fields, which may be the real header
} FirstRow;

// Notes a cell below.
void top_compare(Top *top, const Cell *cell, CsvField field);

// Fails if it could well be either.
bool header_find(const FirstRow *row, const CsvOptions *options, bool *is_header, Error *error);
