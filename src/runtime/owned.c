#include "runtime/context.h"

void owned_list_init(Owned *list) {
  list->previous = list->next = list;
}

static void append(Owned *list, Owned *owned) {
  owned->previous = list->previous;
  owned->next = list;
  list->previous->next = owned;
  list->previous = owned;
}

static void detach(Owned *owned) {
  owned->previous->next = owned->next;
  owned->next->previous = owned->previous;
}

void owned_adopt(Context *context, Owned *owned, void (*destroy)(Context *, Owned *)) {
  owned->references = 1;
  owned->destroy = destroy;
  append(&context->referenced, owned);
}

void owned_release(Context *context, Owned *owned) {
  if (--owned->references > 0)
    return;
  detach(owned);
  if (owned->last_batch <= context->retired_batch) {
    owned->destroy(context, owned);
    return;
  }
  // Waiting for the latest batch, rather than its own, keeps the list sorted.
  owned->last_batch = gpu_last_batch(context->gpu);
  append(&context->released, owned);
}

static void destroy_through(Context *context, Owned *list, uint64_t batch) {
  Owned *owned = list->next;
  while (owned != list && owned->last_batch <= batch) {
    Owned *next = owned->next;
    owned->destroy(context, owned);
    owned = next;
  }
  list->next = owned;
  owned->previous = list;
}

void owned_sweep(Context *context) {
  destroy_through(context, &context->released, context->retired_batch);
}

void owned_destroy_all(Context *context) {
  destroy_through(context, &context->released, UINT64_MAX);
  destroy_through(context, &context->referenced, UINT64_MAX);
}
