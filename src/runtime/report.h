// A profile as a table of text. `level` is its index in a row's totals.
#pragma once

#include "runtime/profile.h"

// Puts the rows in order of their time, and returns how many of the first have anything at this level.
uint32_t report_sort(Profiler *profiler, int level);

// Gives `write` the text for those, a line at a time, each without its end.
void report_write(const Profiler *profiler, int level, uint32_t row_count,
                  void (*write)(void *data, const char *line), void *data);
