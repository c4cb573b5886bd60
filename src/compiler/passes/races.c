// The debug plan: each read and write of a writable array, or of shared memory, also updates its shadow.
#include "compiler/analyse/analyse.h"
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"
#include "compiler/support/support.h"
#include "model/records.h"

static uint32_t tile_shadow_bytes(const Unit *unit) {
  return unit->signature->shared_shadow_bytes +
         unit->signature->cell_shadow_bytes * (unit->shape->threads + 1);
}

// The shadows lie in the order that runtime/dispatch.c counts them in: each writable array's, and then each
// tile's. Gives the address of this array's, or with NULL of the first tile's.
static Inst *shadows_from(Builder *b, const Resource *array) {
  Unit *unit = b->unit;
  Inst *address = build_load(b, argument_at(unit, offsetof(ArgumentHeader, shadow), TYPE_UINT64)->place);
  for (uint32_t i = 0; i < unit->signature->parameter_count && unit->resources.items[i] != array; i++) {
    const Resource *earlier = unit->resources.items[i];
    if (earlier->parameter->mode == MODE_ARRAY_OUT)
      address = add_scaled(b, address, earlier->length, earlier->parameter->shadow_bytes);
  }
  return address;
}

static Support *open_shadows(Unit *unit) {
  Support *support = open_support(unit, "race");
  bool synchronizes = unit->signature->cell_shadow_bytes > 0;
  bool shares_acquires = synchronizes && unit->has_barriers && unit->has_spare_shared;
  Function *first = new_function(unit, "tile_shadows", TYPE_UINT64);
  Builder b = builder_in(unit, first);
  build_return(&b, shadows_from(&b, NULL));
  bind_function(support, "tile_shadows", first);
  bind_flag(support, "SYNCHRONIZES", synchronizes);
  bind_flag(support, "SHARES_ACQUIRES", shares_acquires);
  bind_number(support, "TILE_BYTES", tile_shadow_bytes(unit));
  bind_number(support, "SHARED_BYTES", unit->signature->shared_shadow_bytes);
  if (shares_acquires)
    add_to_hook(support, HOOK_INITIALIZE, "initialize");
  return support;
}

static void watch(Builder *b, Support *support, const Inst *inst) {
  Unit *unit = b->unit;
  Inst *place = inst->operands[0], *first, *index;
  const Variable *root = root_of(place);
  bool is_array = root->storage == STORAGE_RESOURCE && root->resource->parameter->mode == MODE_ARRAY_OUT;
  if (!is_array && (root->storage != STORAGE_SHARED || root->resource))
    return;
  Inst *offset = build_offset(b, place);
  if (is_array) {
    index = element_around(place)->operands[1];
    first = add_scaled(b, shadows_from(b, root->resource), index, root->resource->parameter->shadow_bytes);
  } else {
    index = build_convert(b, build_with(b, OPERATOR_DIVIDE, offset, type_innermost(root->type, NULL)->size),
                          TYPE_INT);
    first = build_with(b, OPERATOR_ADD, call_support(b, support, "own_shadows", 0, NULL), root->offset);
  }
  uint32_t grain = root->type->grain;
  first = add_scaled(b, first, build_with(b, OPERATOR_DIVIDE, offset, grain), sizeof(Shadow));
  bool writes = inst->kind == OP_STORE;
  const char *text =
      format(unit->c, "cell " SHOW_CELL " %s index " SHOW_INDEX " of '%s', which cell " SHOW_OTHER_CELL " %s",
             writes ? "writes" : "reads", root->name, writes ? "also reads or writes" : "writes");
  const char *hint = is_array ? "make the array atomic, or give each cell its own elements"
                              : "put a barrier() between the two, or make it `shared atomic`";
  uint32_t site = site_of(unit, new_fault(unit, ERROR_RACE, inst->at, text, hint));
  call_support(b, support, "watch",
               INSTS(first, build_uint(b, place->type->size / grain), build_bool(b, writes),
                     build_uint(b, site), index));
}

static void watch_atomic(Builder *before, Support *support, Inst *atomic) {
  Builder after = builder_after(before->unit, atomic);
  Among reach = root_of(atomic->operands[0])->storage == STORAGE_SHARED ? AMONG_TILE : AMONG_DEVICE;
  if (atomic->uses > 0)
    call_support(before, support, "read_atomic", 0, NULL);
  if (atomic->ordering & ORDER_RELEASE)
    call_support(before, support, "release", 0, NULL);
  if (atomic->ordering & ORDER_ACQUIRE)
    call_support(&after, support, "acquire", INSTS(build_uint(&after, reach)));
}

static void watch_synchronizing(Builder *before, Support *support, Inst *inst) {
  Builder after = builder_after(before->unit, inst);
  if (inst->orders || inst->waits == AMONG_SUBGROUP)
    call_support(before, support, "release", 0, NULL);
  if (inst->orders)
    call_support(&after, support, "acquire_by_fence", INSTS(build_uint(&after, inst->orders)));
  if (inst->waits == AMONG_SUBGROUP)
    call_support(&after, support, "acquire", INSTS(build_uint(&after, AMONG_SUBGROUP)));
  if (inst->waits == AMONG_TILE)
    call_support(&after, support, "pass_barrier", 0, NULL);
}

static Inst *rewrite(Builder *b, Inst *inst, void *support) {
  if (inst->kind == OP_LOAD || inst->kind == OP_STORE)
    watch(b, support, inst);
  else if (inst->kind == OP_ATOMIC && b->unit->signature->cell_shadow_bytes > 0)
    watch_atomic(b, support, inst);
  else if (inst->kind == OP_SYNCHRONIZE)
    watch_synchronizing(b, support, inst);
  else if (inst->control == CONTROL_UNROLL) // a driver could take minutes over the copies of watched accesses
    inst->control = CONTROL_DONT_UNROLL;
  return inst;
}

void watch_races(Unit *unit) {
  if (unit->shape->kind != PLAN_DEBUG)
    return;
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    count_uses(functions.items[i]);
  rewrite_functions(unit, functions, rewrite, open_shadows(unit));
}
