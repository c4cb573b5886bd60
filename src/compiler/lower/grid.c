// A grid's index becomes a flat one, with a check for each axis.
#include "compiler/lower/lowering.h"

#include "base/numbers.h"

static Inst *side_of(const Resource *grid, uint32_t axis) {
  return grid->parameter->axes ? grid->sides[axis] : grid->length;
}

// Outside an image, GLSL reads zero and drops a write, so that is no fault.
static Inst *checked(Builder *b, const Expr *expr, const Resource *grid, uint32_t axis, Inst *index) {
  static const char *const SIDES[] = {"width", "height", "depth"};
  Inst *fits = build(b, OP_CHECK, TYPE_BOOL, INSTS(index, side_of(grid, axis)));
  const char *text =
      format(b->unit->c, "%c = " SHOW_INDEX " is outside '%s', of %s " SHOW_LENGTH ", in cell " SHOW_CELL,
             'x' + axis, grid->parameter->name, SIDES[axis]);
  fits->fault = expr->kind == EXPR_TEXEL ? NULL : new_fault(b->unit, ERROR_BOUNDS, b->at, text, NULL);
  return fits;
}

// It is -1 if the grid is empty.
static Inst *clamped(Builder *b, Inst *index, Inst *side) {
  const Type *type = index->type->size < 4 ? TYPE_INT : index->type;
  index = build_convert(b, index, type);
  if (type->number == NUMBER_SIGNED)
    index = build_builtin(b, "max", type, INSTS(index, build_zero(b, type)));
  Inst *last = build_convert(b, build_with(b, OPERATOR_SUBTRACT, side, 1), type);
  return build_builtin(b, "min", type, INSTS(index, last));
}

Inst *lower_grid_element(Lowering *l, const Expr *expr, Inst *grid, Inst *const *indices) {
  Builder *b = &l->scope.b;
  const Resource *resource = root_of(grid)->resource;
  uint32_t axes = resource->parameter->axes ? resource->parameter->axes : 1;
  Inst *along[3] = {0}, *fits = build_bool(b, true), *flat = build_zero(b, TYPE_INT);
  for (uint32_t axis = 0; axis < axes && axis < COUNT_OF(along); axis++) {
    along[axis] = expr->operands.count > 2 ? indices[axis] : build_extract(b, indices[0], axis);
    if (expr->is_clamped)
      along[axis] = clamped(b, along[axis], resource->sides[axis]);
    // A clamped index is good unless there is no element at all, which one check of 0 finds.
    Inst *tested = expr->is_clamped ? build_zero(b, TYPE_INT) : along[axis];
    fits = build_binary(b, OPERATOR_AND, fits, checked(b, expr, resource, axis, tested));
  }
  for (uint32_t axis = axes; axis-- > 0;)
    flat = build_binary(b, OPERATOR_ADD, build_binary(b, OPERATOR_MULTIPLY, flat, side_of(resource, axis)),
                        build_convert(b, along[axis], TYPE_INT));
  return build(b, OP_PART, grid->type->element, INSTS(grid, flat, fits));
}
