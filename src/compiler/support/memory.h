// Where things lie in memory, and what their bits are. Generated code computes every byte offset itself, so
// the layout is C's whatever GLSL's rules would make it.
#pragma once

#include "compiler/ir/build.h"

// All of the device's memory as values of one type, indexed by address.
Variable *memory_view(Unit *unit, const Type *type, MemoryUse use, bool is_aligned);

Variable *argument_at(Unit *unit, uint32_t offset, const Type *type);

// The address of a parameter's first element.
Variable *start_of(Unit *unit, const Resource *resource);

// Its length: a map's slots, a queue's capacity or its count.
Variable *length_variable(Unit *unit, Resource *resource);

Variable *side_variable(Unit *unit, const Resource *grid, uint32_t axis);

// Its LedgerArguments.
Variable *ledger_of(Unit *unit, const Resource *resource);

bool arguments_spill(const Unit *unit);

// The place of a whole element of a parameter or of memory, or else the variable, that a place lies in.
Inst *element_around(Inst *place);

// An index that is safe to read at. An empty array has an address too.
Inst *build_at_most_last(Builder *b, Inst *index, Inst *length);

// The layout of what lies at a place, with its stride as its size: see Member.
const Type *stored_type(const Inst *place);

// An address that is so many times `bytes` further on.
Inst *add_scaled(Builder *b, Inst *address, Inst *count, uint32_t bytes);

// The bytes from the start of the element around a place, in enki's own layout, as a uint.
Inst *build_offset(Builder *b, Inst *place);

// Of a place in a parameter, in memory, or among arguments that have spilled.
Inst *build_address(Builder *b, Inst *place);

// The value at a byte offset within the push constants.
Inst *build_pushed(Builder *b, const Type *type, uint32_t offset);

// The value at a place among the arguments.
Inst *build_argument(Builder *b, Inst *place);

// The value at a byte offset within some 32-bit words.
Inst *decode_words(Builder *b, const Type *type, uint32_t offset, Inst *const *words);

// The words of a value. Padding becomes zero.
Inst **encode_words(Builder *b, Inst *value);

// Between a value and its bits, which are one scalar or an array of uints.
Inst *build_to_bits(Builder *b, Inst *value, const Type *bits);
Inst *build_from_bits(Builder *b, Inst *bits, const Type *type);
