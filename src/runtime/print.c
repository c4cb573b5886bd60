#include "base/numbers.h"
#include "runtime/context.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  PrintHeader header;
  uint64_t slots[PRINT_SLOTS];
} PrintBuffer;

// The slots that are yet to be printed.
typedef struct {
  const uint64_t *next, *end;
} Reader;

bool print_log_join(Context *context, Printer printer, PrintArguments *arguments, Error *error) {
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
  *arguments = (PrintArguments){.buffer = log->buffer.address, .printer = found};
  return true;
}

static double as_real(const Type *scalar, uint64_t bits) {
  if (scalar->number == NUMBER_FLOAT)
    return number_load(scalar, &bits).real;
  return scalar->number == NUMBER_SIGNED ? (double)(int64_t)bits : (double)bits;
}

// `flags` is what stood between the % and the conversion; the compiler has allowed only [-+ #0-9.] there.
// A value prints as what it is: a float under %d shows as %g, and an unsigned integer as %u.
static void print_component(const char *flags, int flags_length, char conversion, const Type *scalar,
                            uint64_t bits) {
  bool real_wanted = strchr("eEfFgG", conversion) != NULL;
  char format[32];
  if (real_wanted || scalar->number == NUMBER_FLOAT) {
    snprintf(format, sizeof format, "%%%.*s%c", flags_length, flags, real_wanted ? conversion : 'g');
    printf(format, as_real(scalar, bits));
    return;
  }
  if (strchr("diu", conversion))
    conversion = scalar->number == NUMBER_SIGNED ? 'd' : 'u';
  else if (scalar->size <= sizeof(uint32_t))
    bits = (uint32_t)bits;
  snprintf(format, sizeof format, "%%%.*sll%c", flags_length, flags, conversion);
  printf(format, (unsigned long long)bits);
}

static bool read_record(Reader *reader, void *record, size_t size) {
  size_t slots = size / sizeof *reader->next;
  if (slots > (size_t)(reader->end - reader->next))
    return false;
  memcpy(record, reader->next, size);
  reader->next += slots;
  return true;
}

static bool print_call(const char *format, Reader *reader) {
  for (const char *next = format; *next; next++) {
    if (*next != '%' || *++next == '%') {
      putchar(*next);
      continue;
    }
    const char *flags = next;
    next += strspn(next, "-+ #0123456789.");
    PrintValue value;
    if (!read_record(reader, &value, sizeof value) || value.scalar >= SCALAR_COUNT)
      return false;
    for (uint32_t i = 0; i < value.count && i < COUNT_OF(value.components); i++) {
      fputs(i > 0 ? ", " : "", stdout);
      print_component(flags, (int)(next - flags), *next, VECTOR_TYPES[value.scalar], value.components[i]);
    }
  }
  return true;
}

static void print_calls(const PrintLog *log, Reader reader) {
  // A call that did not fit leaves its site zero.
  for (PrintCall call; read_record(&reader, &call, sizeof call);)
    if (call.site == 0 || call.printer >= log->printer_count ||
        call.site > log->printers[call.printer].site_count ||
        !print_call(log->printers[call.printer].sites[call.site - 1].text, &reader))
      return;
}

void print_log_flush(Context *context, uint64_t finished_batch) {
  PrintLog *log = &context->prints;
  if (log->printer_count == 0 || log->last_batch > finished_batch)
    return;
  PrintBuffer *buffer = (PrintBuffer *)(void *)log->buffer.host;
  uint64_t count = smaller(buffer->header.used, PRINT_SLOTS);
  print_calls(log, (Reader){buffer->slots, buffer->slots + count});
  fflush(stdout);
  if (buffer->header.overflowed)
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
