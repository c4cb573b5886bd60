// Constructors, and initializers in braces.
#include "compiler/check/internal.h"

static const char *part_purpose(Compilation *c, const Type *type, uint32_t position) {
  return type->fields ? format(c, " for the field '%s'", type->fields[position].name) : " for an element";
}

static Expr *from_parts(Compilation *c, Expr *made, const Type *type) {
  for (uint32_t i = 0; i < type->count; i++) {
    Expr **part = &made->operands.items[i];
    const Type *wanted = type_part(type, i);
    if ((*part)->type && value_rank(*part, wanted) == RANK_NONE)
      refuse_conversion(c, *part, wanted, part_purpose(c, type, i));
    *part = typed_initializer(c, *part, wanted);
  }
  made->type = type;
  return fold_expr(c, made);
}

static uint32_t scalar_count(const Type *type) {
  return type->size / type->grain;
}

static void check_components(Compilation *c, const Expr *made, const Type *type) {
  uint32_t given = 0, count = made->operands.count, wanted = scalar_count(type);
  bool fills = false, has_spare = false;
  for (uint32_t i = 0; i < count; i++) {
    const Expr *argument = made->operands.items[i];
    bool copies_matrix = type->shape == SHAPE_MATRIX && argument->type->shape == SHAPE_MATRIX;
    if (argument->type->number == NUMBER_NONE)
      fail(c, argument->at, NULL, "cannot convert from '%s' to '%s'", argument->type->name, type->name);
    if (copies_matrix && count > 1)
      fail(c, argument->at, NULL, "a matrix that is made from a matrix takes nothing else");
    fills = count == 1 && (copies_matrix || argument->type->shape == SHAPE_SCALAR);
    has_spare = given >= wanted;
    given += scalar_count(argument->type);
  }
  if (has_spare || (given < wanted && !fills))
    fail(c, made->at, NULL, "%s takes %u component%s, not %u", type->name, wanted, wanted == 1 ? "" : "s",
         given);
}

Expr *finish_construct(Compilation *c, Expr *made, const Type *type) {
  Expr **arguments = made->operands.items;
  uint32_t count = made->operands.count;
  if (type->number == NUMBER_NONE) {
    if (count != type->count)
      fail(c, made->at, NULL, "%s takes %u argument%s, not %u", type->name, type->count,
           type->count == 1 ? "" : "s", count);
    return from_parts(c, made, type);
  }
  check_components(c, made, type);
  if (count == 1 && is_same_shape(arguments[0]->type, type))
    return convert_explicitly(c, arguments[0], type_scalar(type));
  for (uint32_t i = 0; i < count; i++)
    if (arguments[i]->looseness != FIRM && arguments[i]->type->shape != SHAPE_MATRIX)
      arguments[i] = convert_explicitly(c, arguments[i], type_scalar(type));
  made->type = type;
  return fold_expr(c, made);
}

Expr *check_initializer(Checker *checker, const Node *node) {
  if (node->kind != NODE_LIST)
    return check_value(checker, node);
  descend(checker, node->at);
  Expr *list = new_expr(checker->c, EXPR_CONSTRUCT, node->at, NULL, NULL, NULL);
  for (uint32_t i = 0; i < node->children.count; i++) {
    Expr *item = check_initializer(checker, node->children.items[i]);
    PUSH(checker->c, list->operands, item);
  }
  ascend(checker);
  return list;
}

Expr *typed_initializer(Compilation *c, Expr *initializer, const Type *type) {
  uint32_t count = initializer->operands.count;
  if (initializer->type)
    return convert_implicitly(c, initializer, type, "");
  if (count == 0)
    return constant_expr(c, initializer->at, constant_zero(c, type));
  if (count != type->count)
    fail(c, initializer->at, NULL, "%s has %u parts, and this list has %u", type->name, type->count, count);
  return from_parts(c, initializer, type);
}
