#include "runtime/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LINE_SIZE = 1024, WIDEST_NAME = 60 };

static bool is_listed(const Totals *totals) {
  return totals->calls > 0 || totals->compile_seconds > 0;
}

static bool goes_before(const Totals *a, const Totals *b) {
  return is_listed(a) != is_listed(b)             ? is_listed(a)
         : a->device_seconds != b->device_seconds ? a->device_seconds > b->device_seconds
                                                  : a->compile_seconds > b->compile_seconds;
}

uint32_t report_sort(Profiler *profiler, int level) {
  uint32_t listed = 0;
  for (uint32_t i = 0; i < profiler->row_count; i++) {
    Row *row = profiler->rows[i];
    uint32_t place = i;
    for (; place > 0 && goes_before(&row->totals[level], &profiler->rows[place - 1]->totals[level]); place--)
      profiler->rows[place] = profiler->rows[place - 1];
    profiler->rows[place] = row;
    listed += is_listed(&row->totals[level]);
  }
  return listed;
}

static void show_row(char line[LINE_SIZE], int width, const Row *row, const Totals *totals) {
  int used = snprintf(line, LINE_SIZE, "%-*.200s  %-8s %9" PRIu64 " %11.3f %11.1f", width, row->name,
                      ROW_KIND_NAMES[row->kind], totals->calls, 1e3 * totals->device_seconds,
                      1e3 * totals->compile_seconds);
  if (row->kind == ROW_TRANSFER)
    snprintf(line + used, LINE_SIZE - (size_t)used, " %14" PRIu64, totals->bytes);
  else if (row->place[0])
    snprintf(line + used, LINE_SIZE - (size_t)used, " %14s  %s", "", row->place);
}

void report_write(const Profiler *profiler, int level, uint32_t row_count,
                  void (*write)(void *data, const char *line), void *data) {
  int width = (int)strlen("total");
  double device_seconds = 0, compile_seconds = 0;
  for (uint32_t i = 0; i < row_count; i++) {
    int own = (int)strlen(profiler->rows[i]->name);
    width = own > width && own <= WIDEST_NAME ? own : width;
    device_seconds += profiler->rows[i]->totals[level].device_seconds;
    compile_seconds += profiler->rows[i]->totals[level].compile_seconds;
  }
  char line[LINE_SIZE];
  snprintf(line, sizeof line, "%-*s  %-8s %9s %11s %11s %14s", width, "name", "kind", "calls", "device ms",
           "compile ms", "bytes");
  write(data, line);
  for (uint32_t i = 0; i < row_count; i++) {
    const Row *row = profiler->rows[i];
    show_row(line, width, row, &row->totals[level]);
    write(data, line);
    for (const Remark *remark = row->remarks; remark; remark = remark->next) {
      snprintf(line, sizeof line, "  '%s' is not combined, because %s", remark->parameter, remark->reason);
      if (remark->is_in[level])
        write(data, line);
    }
  }
  snprintf(line, sizeof line, "%-*s %11.3f %11.1f", width + 20, "total", 1e3 * device_seconds,
           1e3 * compile_seconds);
  write(data, line);
  if (profiler->has_gaps)
    write(data, "some work is missing, because memory ran out");
}
