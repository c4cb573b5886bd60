// One strand on its way from the kernel's updates to memory. It passes through a chain of sinks: functions of
// a key and a gathered value, each of which joins what it can and passes the rest on. The last one is its
// home.
#pragma once

#include "compiler/analyse/strands.h"
#include "compiler/support/support.h"

typedef struct {
  Unit *unit;
  Resource *resource;
  const Strand *strand;
  const ParameterShape *shape;
  // A uint: the element's index, a map's slot, or 0 for a fixed place. Or else the bits of a map's key, which
  // is then made at home.
  const Type *key;
  bool makes_keys_late;

  const Type *type;   // of a gathered value
  bool is_exact;      // it is a Scaled, and those cannot be joined
  bool takes_bits;    // but the first sink takes a float's bits
  bool is_gated;      // outside a step, it goes straight home
  bool defers_counts; // and so joins their runs as a step ends
  const Constant *identity;
  Function *join, *is_identity;
  Function *first; // sink
} Gathering;

Gathering start_gathering(Unit *unit, Resource *resource, const Strand *strand);

// Binds K and A, and `next` as `pass` unless it is NULL. For an exact sum also Scaled, W, WORDS and
// what exact.glsl declares; for any other, IDENTITY, join and is_identity.
Support *open_sink(const Gathering *g, const char *file, Function *next);

// Binds JOINS_LANES, and if the device can, the functions of lanes.glsl and `shuffled_key`.
void bind_lanes(const Gathering *g, Support *support);

// A function of one value that calls a subgroup's operation of the family: `kind` is "" or "Exclusive".
Function *subgroup_function(Unit *unit, const char *kind, Family family, const Type *type);
bool has_subgroup_arithmetic(const GpuInfo *device, const Type *type);

Function *join_function(Unit *unit, Family family, const Type *type);

// One scalar of an operand, or all that is merged, as the first sink takes it.
Inst *build_gathered(Builder *b, const Gathering *g, Inst *operand, bool negates);

// Of the strand in an element, which is given by its index or a map's slot.
Inst *build_strand_place(Builder *b, const Gathering *g, Inst *element);

// The key of a use's element, and whether that exists: its index is good, or its map had room.
Inst *build_key(Builder *b, Inst *use, bool makes_keys_late, Inst **fits);

// A function of an element and an operand of `type`. It does a use's operation as its family's own would, and
// gives the old value. On the count of a queue, it claims room.
Function *fetch_function(Unit *unit, Inst *use, const Type *type);

// The sink that updates the element itself, given its index or slot.
Function *direct_sink(const Gathering *g);

// The last sink.
Function *home_sink(const Gathering *g);

// These add to HOOK_SETTLE.
void settle_sums(Unit *unit, const Gathering *strands, uint32_t count);
void settle_partials(const Gathering *g);

// Binds L, words, stride and the `add` of limbs.glsl. The stride is a function of no parameters.
void bind_limbs(const Gathering *g, Support *support, Variable *words, Function *stride);
