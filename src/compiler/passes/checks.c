// Writes out the checks that are left. A bad read gives zero, and a bad write is dropped.
#include "compiler/analyse/loops.h"
#include "compiler/passes/passes.h"
#include "compiler/support/support.h"

static void note_for_tile(Builder *b, const Inst *inst, Inst *holds) {
  if (keeps_tile_together(b->unit, inst))
    call_common(b, "fault", "tile_fault_unless", 1, &holds);
}

static Inst *write_check(Builder *b, Inst *check) {
  Inst *index = check->operands[0], *length = check->operands[1];
  const Type *unsigned_type = index->type->size == 8 ? TYPE_UINT64 : TYPE_UINT;
  Inst *bits = build_convert(b, index, unsigned_type), *site = build_uint(b, site_of(b->unit, check->fault));
  Inst *fits = build_binary(b, OPERATOR_LESS, bits, build_convert(b, length, unsigned_type));
  // A site's text has any length that is constant.
  uint32_t array = length->kind == OP_LENGTH ? length->variable->resource->number + 1 : 0;
  if (unsigned_type == TYPE_UINT64)
    call_common(b, "fault", "fault_in_full_unless", INSTS(fits, site, build_convert(b, index, TYPE_INT64), length));
  else
    call_common(b, "fault", "index_fault_unless",
                INSTS(fits, site, bits, build_bool(b, index->type->number == NUMBER_SIGNED), build_uint(b, array)));
  note_for_tile(b, check, fits);
  return fits;
}

// Then a read through it is safe whatever its checks said.
static bool is_clamped(const Unit *unit, const Inst *place) {
  return root_of(place)->storage != STORAGE_RESOURCE || unit->device->quirks.unmasked_loads;
}

static void clamp_index(Builder *b, Inst *part) {
  int64_t index;
  uint32_t count = part->operands[0]->type->count;
  // A check can be settled in code that nothing reaches, and shaderc would still refuse the index.
  if (count > 0 && is_integer_constant(part->operands[1], &index) && (index < 0 || index >= count))
    part->operands[1] = build_zero(b, TYPE_INT);
  else if (is_clamped(b->unit, part))
    part->operands[1] = build_select(b, part->operands[2], part->operands[1], build_zero(b, TYPE_INT));
}

static Inst *guard_access(Builder *b, Inst *inst) {
  Inst *fits = build_fits(b, inst->operands[0]);
  if (equals_integer(fits, 1))
    return inst;
  // A parameter may have no element to read instead, and run_debug would take that read for a real one.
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
    call_common(b, "fault", "fault_unless", INSTS(inst->operands[0], build_uint(b, site_of(b->unit, inst->fault))));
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
