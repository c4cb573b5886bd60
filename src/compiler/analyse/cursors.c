#include "compiler/analyse/cursors.h"

#include "compiler/analyse/affine.h"
#include "compiler/ir/walk.h"

// How far a stored value lies from an earlier one of this turn, in the cursor's direction; or -1.
static int64_t movement(const Inst *loop, const Cursor *cursor, const Inst *value, int depth) {
  enum { DEEPEST = 8, LONGEST_STEP = 65536 };
  if (value->kind == OP_LOAD)
    return value->operands[0] == cursor->value->operands[0] && lies_within(value, loop) ? 0 : -1;
  int sign = is_binary(value, OPERATOR_ADD) ? 1 : is_binary(value, OPERATOR_SUBTRACT) ? -1 : 0;
  if (sign == 0 || depth == DEEPEST)
    return -1;
  const Inst *amount = value->operands[1];
  int64_t step = 1, before = movement(loop, cursor, value->operands[0], depth + 1);
  bool is_bit = amount->kind == OP_CONVERT && amount->operands[0]->type == TYPE_BOOL;
  if (!is_bit && !is_integer_constant(amount, &step))
    return -1;
  step *= sign * cursor->direction;
  return before < 0 || step < 0 || step > LONGEST_STEP ? -1 : before + step;
}

static bool moves_one_way(const Inst *loop, Cursor *cursor) {
  const Inst *place = cursor->value->operands[0];
  bool is_read = false;
  FOR_EACH_WITHIN (inst, loop->inner[0]) {
    is_read |= inst == cursor->value;
    for (uint32_t i = 0; inst->kind != OP_LOAD && i < inst->count; i++) {
      if (inst->operands[i] != place)
        continue;
      int64_t step = is_read && inst->kind == OP_STORE && loop_around(inst) == loop
                         ? movement(loop, cursor, inst->operands[1], 0)
                         : -1;
      if (step < 0)
        return false;
      cursor->reach += step;
    }
  }
  return true;
}

bool find_cursor(const Inst *loop, Inst *index, Cursor *found) {
  bool has_offset = (is_binary(index, OPERATOR_ADD) || is_binary(index, OPERATOR_SUBTRACT)) &&
                    is_from_outside(index->operands[1], loop);
  *found = (Cursor){.value = has_offset ? index->operands[0] : index};
  const Inst *place = found->value->kind == OP_LOAD ? found->value->operands[0] : NULL;
  if (!place || found->value->block->owner != loop || place->kind != OP_VARIABLE ||
      place->variable->storage != STORAGE_LOCAL || place->type->size != 4 ||
      !find_bound_on(loop, found->value, &found->bound) || found->bound.bound->type->size > 4 ||
      found->bound.op == OPERATOR_NOT_EQUAL)
    return false;
  found->direction = found->bound.op == OPERATOR_LESS || found->bound.op == OPERATOR_LESS_EQUAL ? 1 : -1;
  return moves_one_way(loop, found);
}
