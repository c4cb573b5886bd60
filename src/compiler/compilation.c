// A compilation's life and its memory. Its messages are in message.c.
#include "compiler/compilation.h"

#include "base/numbers.h"
#include "os/c_locale.h"
#include "os/thread.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
  Compilation *c;
  void (*work)(Compilation *c, void *data);
  void *data;
  bool succeeded;
} Job;

static void run_or_escape(Job *job) {
  if (setjmp(job->c->escape) == 0) {
    job->work(job->c, job->data);
    job->succeeded = true;
  }
}

static void run_with_plain_floats(void *job) {
  fenv_t environment;
  fegetenv(&environment);
  fesetenv(FE_DFL_ENV);
  run_or_escape(job);
  fesetenv(&environment);
}

// A host may have set a decimal comma or flushed subnormals, and neither may change what a source means.
static void *run_job(void *data) {
  Job *job = data;
  if (!run_in_c_locale(run_with_plain_floats, job))
    (void)FAIL_HOST_MEMORY(job->c->error);
  return NULL;
}

bool compilation_run(Compilation *c, void (*work)(Compilation *c, void *data), void *data, Error *error) {
  c->error = error;
  Job job = {c, work, data, false};
  return run_on_large_stack(run_job, &job) ? job.succeeded : FAIL_HOST_MEMORY(error);
}

bool compilation_run_here(Compilation *c, void (*work)(Compilation *c, void *data), void *data,
                          Error *error) {
  c->error = error;
  Job job = {c, work, data, false};
  run_job(&job);
  return job.succeeded;
}

void compilation_free(Compilation *c) {
  arena_free(&c->arena);
  type_table_free(&c->types);
}

const void *or_no_memory(Compilation *c, const void *pointer) {
  if (pointer)
    return pointer;
  (void)FAIL_HOST_MEMORY(c->error);
  longjmp(c->escape, 1);
}

void *allocate(Compilation *c, size_t size) {
  return (void *)or_no_memory(c, arena_allocate(&c->arena, size));
}

// A copy of the first `used` bytes, with room for `size`.
static void *enlarged(Compilation *c, const void *old, size_t used, size_t size) {
  void *copy = allocate(c, size);
  return used ? memcpy(copy, old, used) : copy;
}

void *list_grow(Compilation *c, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
  if (count < *capacity)
    return items;
  if (count > UINT32_MAX / 2)
    or_no_memory(c, NULL);
  *capacity = larger(2 * count, 2);
  return enlarged(c, items, count * item_size, *capacity * item_size);
}

void **slot_of(Compilation *c, Table *table, const void *key, size_t size) {
  return (void **)or_no_memory(c, table_slot(table, &c->arena, key, size));
}

char *copy_text(Compilation *c, const char *text, size_t size) {
  return enlarged(c, text, size, size + 1);
}

static void add_formatted(Compilation *c, Text *text, const char *pattern, va_list values) {
  va_list again;
  va_copy(again, values);
  size_t room = text->capacity - text->length;
  int size = vsnprintf(room ? text->text + text->length : NULL, room, pattern, again);
  va_end(again);
  if (size < 0)
    or_no_memory(c, NULL);
  if ((size_t)size >= room) {
    text->capacity = larger(2 * text->capacity, text->length + size + 1);
    text->text = enlarged(c, text->text, text->length, text->capacity);
    vsnprintf(text->text + text->length, (size_t)size + 1, pattern, values);
  }
  text->length += size;
}

void text_add(Compilation *c, Text *text, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  add_formatted(c, text, pattern, values);
  va_end(values);
}

char *format(Compilation *c, const char *pattern, ...) {
  Text text = {0};
  va_list values;
  va_start(values, pattern);
  add_formatted(c, &text, pattern, values);
  va_end(values);
  return text.text;
}

const Type *array_of(Compilation *c, const Type *element, uint32_t count) {
  return or_no_memory(c, type_array(&c->types, element, count));
}
