// Steps an address through a loop, in place of working it out from an index in each turn. A driver cannot do
// this, since for all it knows the index wraps; and with it, a GPU's matrix product takes 40% less time.
//
// It holds for an index that needs no check and is used in every turn. That is then from 0 to 2^31 - 1 each
// time, so its 32-bit stride is its true one.
#include "compiler/analyse/affine.h"
#include "compiler/analyse/effects.h"
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"

// Each takes two registers.
enum { MOST_STEPPED = 8 };

static bool is_steppable(const Inst *part, const Inst *loop) {
  if (part->kind != OP_PART || part->count < 3 || !equals_integer(part->operands[2], 1) ||
      part->operands[0]->kind != OP_VARIABLE)
    return false;
  const Variable *array = part->operands[0]->variable;
  return array->storage == STORAGE_RESOURCE && !mode_is_atomic(array->resource->parameter->mode) &&
         !is_from_outside(part->operands[1], loop) && is_affine(part->operands[1], loop, steps_evenly);
}

static Inst *bytes_of(Builder *b, Inst *elements, const Type *type) {
  return build_convert(
      b, build_with(b, OPERATOR_MULTIPLY, build_convert(b, elements, TYPE_INT64), type->size), TYPE_UINT64);
}

// By the address itself: in a lane that is not running, it need not be that of its index.
static Inst *within(Builder *b, Inst *address, Inst *start, Inst *bytes) {
  Inst *is_inside = build_is_below(b, build_binary(b, OPERATOR_SUBTRACT, address, start), bytes);
  return build_select(b, is_inside, address, start);
}

static Inst *step_address(Unit *unit, Inst *part, Inst *loop) {
  Builder before = builder_before(unit, loop), b = builder_before(unit, part);
  Resource *array = part->operands[0]->variable->resource;
  Inst *index = part->operands[1], *start = build_load(&before, start_of(unit, array)->place);
  Inst *first = bytes_of(&before, build_affine(&before, index, loop, NULL), stored_type(part));
  Inst *held = build_temporary(&before, build_binary(&before, OPERATOR_ADD, start, first));
  Inst *each = build_affine(&before, index, loop, loop);
  each = build_binary(&before, OPERATOR_MULTIPLY, each, build_convert(&before, loop->operands[1], TYPE_INT));
  each = bytes_of(&before, loop->op == OPERATOR_ADD ? each : build_unary(&before, OPERATOR_NEGATE, each),
                  stored_type(part));

  Inst *address = build_load(&b, held);
  build_store(&b, held, build_binary(&b, OPERATOR_ADD, address, each));
  if (unit->device->quirks.unmasked_loads)
    address = within(&b, address, start, bytes_of(&b, array->length, stored_type(part)));
  Variable *view = memory_view(unit, part->type, MEMORY_PLAIN, false);
  view->resource = array;
  return build_element(&b, view->place, address);
}

static void step_in(Unit *unit, Inst *loop) {
  int stepped = 0;
  for (Inst *inst = loop->inner[0]->first, *next; inst && !(inst->effects & EFFECT_CONTINUES); inst = next) {
    next = inst->next;
    if (stepped < MOST_STEPPED && is_steppable(inst, loop)) {
      inst->replacement = step_address(unit, inst, loop);
      remove_inst(inst);
      stepped++;
    }
  }
  if (stepped > 0)
    FOR_EACH_WITHIN (inst, loop->inner[0])
      update_operands(inst);
}

// run_debug needs each index. And where a tile may split, a cell can sleep through a turn.
void step_addresses(Unit *unit) {
  if (unit->device->is_cpu || unit->shape->kind == PLAN_DEBUG)
    return;
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++) {
    if (unit->checks_barriers && functions.items[i]->effects & EFFECT_WAITS)
      continue;
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      if (inst->kind == OP_LOOP && inst->type)
        step_in(unit, inst);
  }
}
