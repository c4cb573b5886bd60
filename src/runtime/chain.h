// Links in the order of a kernel's code, and the source that a built-in includes to compute them. Each term
// is a helper there, so the compiler fuses them as it inlines. shaders/algorithms/chain.glsl is the other
// side.
#pragma once

#include "runtime/call.h"
#include "runtime/link.h"

// What a chain gives for each cell: an element, a second one such as its weight, and whether a filter keeps
// it.
typedef enum { OUTPUT_X, OUTPUT_Y, OUTPUT_IS_KEPT, OUTPUT_COUNT } Output;

enum { MOST_CHAIN_LINKS = 2 * MAX_TERM_OPERANDS };

// All zeros is an empty one. It holds no references.
typedef struct {
  uint32_t count;
  bool overflows;
  Link *links[MOST_CHAIN_LINKS]; // each after its operands; inputs that read the same elements count as one
} Chain;

// Adds the link, unless it is NULL, and what it needs.
void chain_add(Chain *chain, Link *link);

static inline void chain_add_vec(Chain *chain, const Resource *vec) {
  chain_add(chain, vec->value);
  chain_add(chain, vec->guard);
}

// Whether it may take one more term. This bounds a kernel's parameters, and the time to compile it.
bool chain_has_room(const Chain *chain);

// Writes as much of the source as fits, and returns the size of it all. `outputs` are among its links, or
// NULL.
size_t chain_source(const Chain *chain, Link *const outputs[OUTPUT_COUNT], char *text, size_t room);

// The leading parameters of a kernel that includes that source.
uint32_t chain_parameter_count(const Chain *chain);
void chain_bind(const Chain *chain, Call *call);
