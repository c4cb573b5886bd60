// From what a call names to the memory that each of a shader's members gets.
#pragma once

#include "runtime/call.h"

typedef enum {
  SUPPLY_NONE,
  SUPPLY_VALUE,
  SUPPLY_ELEMENTS, // a resource for the member itself
  SUPPLY_BYTES,    // a vec for its whole block
  SUPPLY_ALIAS,    // the bytes of another block with its binding
} SupplyKind;

typedef struct {
  SupplyKind kind;
  const Resource *resource;
  int value; // the binding's own way to find it
} Supply;

// Gives blocks their aliases, checks every resource against its member, and arranges the call. `supplies` has
// one for each member.
bool members_arrange(const Interface *interface, Supply *supplies, const Space *space,
                     Arrangement *arrangement, Error *error);

// Sets the call's arguments for a signature of that arrangement. They point into `views`, which has room for
// one for each parameter, and holds no references.
bool members_bind(const Interface *interface, const Supply *supplies, Resource *views, Call *call,
                  Error *error);
