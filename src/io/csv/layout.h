// Finds a file's separator, and where its table starts, from its first rows.
#pragma once

#include "io/csv/records.h"

typedef struct {
  char separator;
  uint64_t skipped; // lines above the table
} Layout;

// Fails where two readings are both likely. A fault in the rows is left for the reader to meet.
bool layout_find(Records *records, const CsvOptions *options, Layout *layout, Error *error);
