// The expression behind a pending vec: a graph of links, each an input or a term on earlier links. A link
// never changes its value, so any number of vecs can share it.
#pragma once

#include "model/term.h"
#include "runtime/resource.h"

struct Link {
  uint32_t references;
  uint32_t runs; // kernels that have computed it
  const Type *type;
  const Term *term; // NULL for an input

  Resource input;        // a view
  Link *previous, *next; // among the readers of its storage
  Link *operands[];
};

// Each has one reference, or is NULL if the host has no memory. An input reads the first `length` elements of
// a vec or a queue, as they are now.
Link *link_input(const Resource *source, uint32_t length, Error *error);
Link *link_term(const Term *term, Link *const *operands, Error *error);

// Both ignore NULL.
Link *link_retain(Link *link);
void link_release(Context *context, Link *link);

// Call before writing to a range. The inputs that read any of it move to a copy, which costs the same however
// many there are, where computing their vecs would spend a kernel on each, and most are garbage.
bool link_spare_readers(Context *context, Storage *storage, Range written, Error *error);

// Whether an input's memory is alive only because links read it.
static inline bool link_is_orphan(const Link *link) {
  return !link->term && link->input.storage->owned.references == link->input.storage->reader_count;
}

// Frees any resource, pending or not.
void pending_free(Context *context, Resource *resource);
