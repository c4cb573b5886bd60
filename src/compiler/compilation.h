// What every part of the compiler works with: its memory, places in the source, and its way out on an error.
//
// A compilation owns nothing but its arena, so a failure jumps straight out of it. Nothing here gives NULL
// for want of memory.
#pragma once

#include "base/error.h"
#include "model/limits.h"
#include "model/type.h"
#include "os/extensions.h"

#include <setjmp.h>

typedef struct {
  const char *text; // with no byte-order mark, "\n" for every line end, and a zero after it
  uint32_t size;
  const char *path;      // of the file that holds the text, as messages show it, or NULL
  uint32_t lines_before; // in that file
  const char *folder;    // where its includes are looked for: empty, or with its last slash
  bool is_placeless;     // enki's own, or a lone expression: the Lua line of the call is all that users know
} SourceFile;

typedef struct {
  const SourceFile *file;
  uint32_t line;   // within the file's text, from 1
  uint32_t offset; // of the token's first byte, in that text
} Position;

typedef struct {
  Arena arena;
  TypeTable types;
  Error *error;
  jmp_buf escape;
} Compilation;

// Runs `work` on a stack that is deep enough for any source within the limits, in the "C" locale and with the
// default rounding. Gives false if it failed. Either way the caller frees the compilation.
bool compilation_run(Compilation *c, void (*work)(Compilation *c, void *data), void *data, Error *error);

// The same on the caller's stack, for work that is known to be shallow.
bool compilation_run_here(Compilation *c, void (*work)(Compilation *c, void *data), void *data, Error *error);

void compilation_free(Compilation *c);

// Zeroed.
void *allocate(Compilation *c, size_t size);
#define NEW(c, T) ((T *)allocate(c, sizeof(T)))
#define NEW_ARRAY(c, T, count) ((T *)allocate(c, sizeof(T) * (size_t)(count)))

// Gives `pointer`, and fails as out of memory if that is NULL.
const void *or_no_memory(Compilation *c, const void *pointer);

// A list that grows in the arena. All zeros is an empty one.
#define LIST(T)                                                                                              \
  struct {                                                                                                   \
    T *items;                                                                                                \
    uint32_t count, capacity;                                                                                \
  }
void *list_grow(Compilation *c, void *items, uint32_t count, uint32_t *capacity, size_t item_size);
// `list` is evaluated several times, and evaluating `item` must not change it.
#define PUSH(c, list, item)                                                                                  \
  ((list).items =                                                                                            \
       list_grow(c, (list).items, (list).count, &(list).capacity, sizeof(TYPE_OF(*(list).items))),           \
   (list).items[(list).count] = (item), (void)(list).count++)

// As table_slot.
void **slot_of(Compilation *c, Table *table, const void *key, size_t size);

PRINTF_LIKE(2, 3) char *format(Compilation *c, const char *pattern, ...);

// With a zero after it.
char *copy_text(Compilation *c, const char *text, size_t size);

// A string that grows. All zeros is an empty one, whose `text` is NULL.
typedef struct {
  char *text;
  size_t length, capacity;
} Text;
PRINTF_LIKE(3, 4) void text_add(Compilation *c, Text *text, const char *pattern, ...);

const Type *array_of(Compilation *c, const Type *element, uint32_t count);

// "file.lua:12", or "kernel source:3" for text that no file holds.
const char *position_place(Compilation *c, Position at);

// The line, trimmed and safe to print. Of a long one, only the part around the position.
const char *position_line(Compilation *c, Position at);

// The message gets the place, the line with a mark under the column, and the hint unless that is NULL.
// A position with no file gives no place and no line.
PRINTF_LIKE(5, 6)
_Noreturn void fail_as(Compilation *c, ErrorKind kind, Position at, const char *hint, const char *pattern,
                       ...);
#define fail(c, at, hint, ...) fail_as(c, ERROR_COMPILE, at, hint, __VA_ARGS__)

// For what no source should be able to cause. The message starts with these words.
#define INTERNAL_FAILURE "this is a bug in enki"
PRINTF_LIKE(2, 3) _Noreturn void fail_internally(Compilation *c, const char *pattern, ...);

void check_limit(Compilation *c, Position at, Limit limit, uint64_t amount);
