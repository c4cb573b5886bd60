// Chain: what enki's own Lua holds of one or two vecs, pending or not, to run a built-in kernel on them. As
// the first argument of a kernel it stands for all the parameters of its source.
#pragma once

#include "binding/binding.h"
#include "runtime/chain.h"

typedef struct {
  Link *outputs[OUTPUT_COUNT]; // with a reference to each
  Chain chain;
} HeldChain;

// Pushes an empty one.
HeldChain *push_chain(lua_State *L);

// Once its outputs are set: pushes its source, its number of cells, and whether it filters them. Returns 4,
// the number of those values with the chain.
int describe_chain(lua_State *L, HeldChain *held, uint32_t cells);
