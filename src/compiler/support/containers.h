// Queues and maps, as generated code reaches them.
#pragma once

#include "compiler/support/support.h"

// Opens a file with T, start and slots bound.
Support *open_container(Unit *unit, Resource *resource, const char *file);

// Its queue.glsl.
Support *queue_support(Unit *unit, Resource *queue);

// The first of `wanted` slots of a queue. Those past its capacity are no fault yet.
Inst *build_claim(Builder *b, Resource *queue, Inst *wanted);

// The rest of a PUSH, once its slot is claimed. Gives its result, if it has one.
Inst *build_push_at(Builder *b, const Inst *push, Inst *slot);

// The slot of a key, or the one that holds the initial value.
Inst *build_search(Builder *b, Resource *map, Inst *key);

// The slot of a KEY, which this makes if need be; or -1, and a fault.
Inst *build_insertion(Builder *b, Inst *entry);

// A function that does the same with the bits of a key, once its cell is past.
Function *late_insertion(Unit *unit, Resource *map);

// Adds what must follow all that a workgroup merges into it.
void finish_insertions(Unit *unit, Resource *map);

// The place of the value in a slot.
Inst *build_value_in(Builder *b, Resource *map, Inst *slot);
