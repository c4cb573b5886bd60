// The life of anything that device work can use. It is counted, destroyed only once that work has finished,
// and at the latest when its context closes.
#pragma once

#include <stdint.h>

typedef struct Context Context;
typedef struct Owned Owned;

// The first member of what it manages.
struct Owned {
  Owned *previous, *next;
  uint32_t references;
  uint64_t last_batch; // that uses it
  void (*destroy)(Context *context, Owned *owned);
};

// Circular, with the list itself as the sentinel.
void owned_list_init(Owned *list);

// Hands `owned` to the context, with one reference.
void owned_adopt(Context *context, Owned *owned, void (*destroy)(Context *, Owned *));

// Never fails, and waits for no work that needs the host, so a finalizer may call it.
void owned_release(Context *context, Owned *owned);

// Destroys what was released and is no longer in use.
void owned_sweep(Context *context);

void owned_destroy_all(Context *context);
