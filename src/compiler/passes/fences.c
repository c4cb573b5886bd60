// `memoryBarrierShared(); barrier();` is how most shaders write a barrier, which orders the tile's memory by
// itself. Such a fence would cost time, and keep the kernel's atomics from combining.
#include "compiler/passes/passes.h"

static bool is_beside_barrier(const Inst *fence) {
  const Inst *before = fence->previous, *after = fence->next;
  return (before && is_tile_barrier(before)) || (after && is_tile_barrier(after));
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  if (inst->kind == OP_SYNCHRONIZE && !inst->waits && inst->orders <= AMONG_TILE && is_beside_barrier(inst))
    return NULL;
  b->unit->orders_memory |=
      (inst->kind == OP_SYNCHRONIZE && inst->orders) || (inst->kind == OP_ATOMIC && inst->ordering);
  return inst;
}

void drop_idle_fences(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
}
