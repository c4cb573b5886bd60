// Writes out the checks that are left. A bad read gives zero, and a bad write is dropped.
#include "compiler/analyse/loops.h"
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"
#include "compiler/support/support.h"

static void note_for_tile(Builder *b, const Inst *inst, Inst *holds) {
  if (keeps_tile_together(b->unit, inst))
    call_common(b, "fault", "tile_fault_unless", 1, &holds);
}

static Inst *write_check(Builder *b, Inst *check) {
  Inst *index = check->operands[0], *length = check->operands[1];
  Inst *fits = build_is_below(b, index, length);
  if (!check->fault)
    return fits;
  Inst *site = build_uint(b, site_of(b->unit, check->fault));
  // A site's text has any length that is constant.
  uint32_t array = length->kind == OP_LENGTH ? length_number(length) : 0;
  if (index->type->size == 8)
    call_common(b, "fault", "fault_in_full_unless",
                INSTS(fits, site, build_convert(b, index, TYPE_INT64), length));
  else
    call_common(b, "fault", "index_fault_unless",
                INSTS(fits, site, build_convert(b, index, TYPE_UINT),
                      build_bool(b, index->type->number == NUMBER_SIGNED), build_uint(b, array)));
  note_for_tile(b, check, fits);
  return fits;
}

// A bad index becomes a good one, so that a read through it is safe whatever its check said. A parameter may
// have no element to read instead, and so gets a branch. Even a settled index can be bad in code that no cell
// reaches: shaderc refuses it there if it is a constant, and some drivers run the load.
static void clamp_index(Builder *b, Inst *part) {
  Inst *whole = part->operands[0], *index = part->operands[1], *fits = part->operands[2];
  uint32_t count = whole->type->count;
  Inst *length = count ? build_integer(b, TYPE_INT, count) : whole->variable->resource->length;
  if (count > 0 && index->kind == OP_CONSTANT)
    part->operands[1] = build_select(b, build_is_below(b, index, length), index, build_zero(b, TYPE_INT));
  else if (b->unit->device->quirks.unmasked_loads)
    part->operands[1] = build_at_most_last(b, index, length);
  else if (count > 0)
    part->operands[1] = build_select(b, fits, index, build_zero(b, TYPE_INT));
}

static Inst *guard_access(Builder *b, Inst *inst) {
  Inst *fits = build_fits(b, inst->operands[0]);
  if (equals_integer(fits, 1))
    return inst;
  // run_debug would take the read of element 0 for a real one.
  Storage storage = root_of(inst->operands[0])->storage;
  if (inst->kind == OP_LOAD && type_is_plain(inst->type) && storage != STORAGE_RESOURCE &&
      b->unit->shape->kind != PLAN_DEBUG)
    return build_select(b, fits, build_load(b, inst->operands[0]), build_zero(b, inst->type));
  return build_guarded(b, fits, inst);
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  switch (inst->kind) {
  case OP_CHECK:
    return write_check(b, inst);
  case OP_ASSERT:
    call_common(b, "fault", "fault_unless",
                INSTS(inst->operands[0], build_uint(b, site_of(b->unit, inst->fault))));
    note_for_tile(b, inst, inst->operands[0]);
    return NULL;
  case OP_PART:
    if (inst->count == 3)
      clamp_index(b, inst);
    return inst;
  case OP_LOAD:
  case OP_STORE:
  case OP_ATOMIC:
    return guard_access(b, inst);
  default:
    return inst;
  }
}

void write_checks(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
}
