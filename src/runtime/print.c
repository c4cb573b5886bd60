#include "base/numbers.h"
#include "runtime/context.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The layout that shaders/print.glsl writes, in 64-bit slots. A record is a head, then for each value a head
// and four components.
enum { PRINT_SLOTS = 128 * 1024, VALUE_SLOTS = 5 };
enum { VALUE_INT, VALUE_UNSIGNED, VALUE_FLOAT, VALUE_DOUBLE, VALUE_INT64 };

typedef struct {
  uint32_t used, overflowed;
  uint64_t slots[PRINT_SLOTS];
} PrintBuffer;

typedef struct {
  uint32_t printer;
  uint16_t site, value_count;
} RecordHead;

typedef struct {
  uint32_t kind, components;
} ValueHead;

bool print_log_join(Context *context, Printer printer, uint64_t *address, uint32_t *number, Error *error) {
  PrintLog *log = &context->prints;
  if (!log->buffer.buffer) {
    if (!gpu_buffer_create(context->gpu, MEMORY_MAPPED, sizeof(PrintBuffer), &log->buffer, error))
      return false;
    memset(log->buffer.host, 0, sizeof(PrintBuffer));
  }
  uint32_t found = 0;
  while (found < log->printer_count && log->printers[found].sites != printer.sites)
    found++;
  if (found == log->printer_count) {
    Printer *grown = realloc(log->printers, (found + 1) * sizeof *grown);
    if (!grown)
      return FAIL_HOST_MEMORY(error);
    log->printers = grown;
    log->printers[log->printer_count++] = printer;
    printer.kernel->references++;
  }
  *address = log->buffer.address;
  *number = found;
  return true;
}

static double as_real(uint32_t kind, uint64_t bits) {
  float narrow;
  double wide;
  memcpy(&narrow, &bits, sizeof narrow);
  memcpy(&wide, &bits, sizeof wide);
  const double by_kind[] = {(double)(int64_t)bits, (double)bits, narrow, wide, (double)(int64_t)bits};
  return by_kind[kind % COUNT_OF(by_kind)];
}

// `flags` is what stood between the % and the conversion; the compiler has allowed only [-+ #0-9.] there.
// A value prints as what it is: a float under %d shows as %g, and an unsigned integer as %u.
static void print_component(const char *flags, int flags_length, char conversion, uint32_t kind,
                            uint64_t bits) {
  bool real_wanted = strchr("eEfFgG", conversion) != NULL;
  char format[32];
  if (real_wanted || kind == VALUE_FLOAT || kind == VALUE_DOUBLE) {
    snprintf(format, sizeof format, "%%%.*s%c", flags_length, flags, real_wanted ? conversion : 'g');
    printf(format, as_real(kind, bits));
    return;
  }
  if (strchr("diu", conversion))
    conversion = kind == VALUE_UNSIGNED ? 'u' : 'd';
  else if (kind == VALUE_INT)
    bits = (uint32_t)bits;
  snprintf(format, sizeof format, "%%%.*sll%c", flags_length, flags, conversion);
  printf(format, (unsigned long long)bits);
}

static void print_record(const char *format, const uint64_t *values) {
  for (const char *next = format; *next; next++) {
    if (*next != '%' || *++next == '%') {
      putchar(*next);
      continue;
    }
    const char *flags = next;
    next += strspn(next, "-+ #0123456789.");
    ValueHead head;
    memcpy(&head, values, sizeof head);
    for (uint32_t i = 0; i < head.components && i < VALUE_SLOTS - 1; i++) {
      fputs(i > 0 ? ", " : "", stdout);
      print_component(flags, (int)(next - flags), *next, head.kind, values[1 + i]);
    }
    values += VALUE_SLOTS;
  }
}

static void print_records(const PrintLog *log, const uint64_t *slots, uint64_t count) {
  for (uint64_t at = 0; at < count;) {
    RecordHead head;
    memcpy(&head, &slots[at], sizeof head);
    // A record that did not fit leaves its head zero.
    if (head.site == 0 || head.printer >= log->printer_count ||
        head.site > log->printers[head.printer].site_count)
      return;
    print_record(log->printers[head.printer].sites[head.site - 1].text, &slots[at + 1]);
    at += 1 + (uint64_t)head.value_count * VALUE_SLOTS;
  }
}

void print_log_flush(Context *context, uint64_t finished_batch) {
  PrintLog *log = &context->prints;
  if (log->printer_count == 0 || log->last_batch > finished_batch)
    return;
  PrintBuffer *buffer = (PrintBuffer *)(void *)log->buffer.host;
  uint64_t count = smaller(buffer->used, PRINT_SLOTS);
  print_records(log, buffer->slots, count);
  fflush(stdout);
  if (buffer->overflowed)
    fprintf(stderr,
            "enki: kernels printed more than 1 MiB of values since the last wait; the rest was dropped\n");
  memset(buffer, 0, offsetof(PrintBuffer, slots) + count * sizeof buffer->slots[0]);
  while (log->printer_count > 0)
    owned_release(context, log->printers[--log->printer_count].kernel);
}

void print_log_destroy(Context *context) {
  gpu_buffer_destroy(context->gpu, context->prints.buffer.buffer);
  free(context->prints.printers);
  context->prints = (PrintLog){0};
}
