// Making pending vecs from terms and operands.
#pragma once

#include "binding/resource.h"
#include "model/term.h"

// Vecs, pending or not, and queues, whose userdata outlive the call. They must have one length. The first
// ones are a term's operands, and the others only give it that length.
typedef struct {
  Resource *const *vecs;
  uint32_t count;
  uint32_t length; // if there are none
} Operands;

// Pushes the vec of the term's values.
Resource *push_mapped(lua_State *L, const Term *term, Operands operands);

// Pushes the vec of the elements of `vec` for which `flags` holds true.
void push_filtered(lua_State *L, Resource *vec, Resource *flags);

// Reads a number as an int64_t or a double, a boolean, or a list of two to four such. Gives NULL for any
// other value.
const Type *read_constant(lua_State *L, int index, Number parts[4]);
