// A shader whose cells never work together cannot tell how they are grouped. So it runs as a kernel with no
// tile does, and works out its workgroup from its position.
#include "compiler/passes/passes.h"

static Inst *stand_in(Builder *b, Fact fact, uint32_t axis);

// `x + sides.x * (y + sides.y * z)`.
static Inst *flattened(Builder *b, Fact position, Fact sides) {
  Inst *index = stand_in(b, position, 2);
  for (uint32_t axis = 2; axis-- > 0;)
    index = build_binary(b, OPERATOR_ADD, build_binary(b, OPERATOR_MULTIPLY, index, stand_in(b, sides, axis)),
                         stand_in(b, position, axis));
  return index;
}

static Inst *by_tile(Builder *b, Operator op, Fact fact, uint32_t axis) {
  uint32_t side = b->unit->signature->tile[axis];
  if (side == 1 && op == OPERATOR_REMAINDER)
    return build_zero(b, TYPE_INT);
  return build_convert(b, build_with(b, op, build_convert(b, stand_in(b, fact, axis), TYPE_UINT), side),
                       TYPE_INT);
}

static Inst *stand_in(Builder *b, Fact fact, uint32_t axis) {
  Unit *unit = b->unit;
  bool is_linear = unit->arrangement->is_linear;
  switch (fact) {
  case FACT_POSITION:
    if (is_linear)
      return axis == 0 ? fact_inst(unit, FACT_INDEX, 0, TYPE_INT) : build_zero(b, TYPE_INT);
    unit->signature->names_position = true;
    return fact_inst(unit, fact, axis, TYPE_INT);
  case FACT_SIZE:
    return is_linear && axis > 0 ? build_integer(b, TYPE_INT, 1) : fact_inst(unit, fact, axis, TYPE_INT);
  case FACT_INSIDE:
    return build_bool(b, true);
  case FACT_CELL:
    return by_tile(b, OPERATOR_REMAINDER, FACT_POSITION, axis);
  case FACT_TILE:
    return by_tile(b, OPERATOR_DIVIDE, FACT_POSITION, axis);
  case FACT_TILE_COUNTS:
    return by_tile(b, OPERATOR_DIVIDE, FACT_SIZE, axis);
  case FACT_TILE_SIZE:
    return build_integer(b, TYPE_INT, unit->signature->tile[axis]);
  case FACT_CELL_INDEX:
    return flattened(b, FACT_CELL, FACT_TILE_SIZE);
  case FACT_TILE_INDEX:
    return flattened(b, FACT_TILE, FACT_TILE_COUNTS);
  default:
    return fact_inst(unit, fact, axis, TYPE_INT);
  }
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  for (uint32_t i = 0; i < inst->count; i++)
    if (inst->operands[i]->kind == OP_FACT)
      inst->operands[i] = stand_in(b, inst->operands[i]->op, inst->operands[i]->position);
  return inst;
}

void untile(Unit *unit) {
  Signature *signature = unit->signature;
  if (!unit->interface)
    return;
  signature->tiled = signature->whole_tiles || unit->orders_memory || unit->options->as_written;
  if (signature->tiled)
    return;
  signature->names_position = false;
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
  memset(signature->tile, 0, sizeof signature->tile);
}
