// The output of printf in kernels: recorded as values on the device, and formatted at the next wait.
#pragma once

#include "model/records.h"
#include "runtime/fault.h"

typedef struct {
  Owned *kernel; // keeps the formats alive
  const Site *sites;
  uint32_t site_count;
} Printer;

typedef struct {
  GpuSpan buffer; // made on first use
  Printer *printers;
  uint32_t printer_count;
  uint64_t last_batch; // that can print; the dispatch sets it
} PrintLog;

// Lets a kernel print.
bool print_log_join(Context *context, Printer printer, PrintArguments *arguments, Error *error);

// Writes to standard output, unless work after `finished_batch` may still be printing.
void print_log_flush(Context *context, uint64_t finished_batch);

void print_log_destroy(Context *context);
