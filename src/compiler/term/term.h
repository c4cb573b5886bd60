// From a user's expression to a Term. The expression is checked with its own numbers, so it means just what
// it would in a kernel, and is then written out with every conversion spelled and every number taken out.
#pragma once

#include "compiler/source.h"
#include "model/term.h"

enum { MAX_TERM_NAMES = 256 };

typedef struct {
  const char *text;
  size_t size;
  const FreeName *names;
  uint32_t name_count;
  const Type *type;      // of the result, or NULL to infer it
  const uint32_t *sides; // three, if the operands have a shape; or else NULL
  bool converts;         // to that type as a constructor does, and not only where no value is lost
} TermRequest;

// One block of memory, for `free`.
typedef struct {
  Term term;
  uint32_t names[MAX_TERM_OPERANDS]; // the place of each operand among the request's names
  char text[];
} ReadTerm;

// A name that the request lacks is an ERROR_ARGUMENT. `types` holds the request's types.
ReadTerm *term_read(const TermRequest *request, const TypeTable *types, const GpuInfo *device, Error *error);
