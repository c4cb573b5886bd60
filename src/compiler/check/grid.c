// Grids: arrays with an index for each axis.
#include "compiler/check/internal.h"

static const char *const INDICES[] = {[1] = "x", [2] = "x, y", [3] = "x, y, z"};

bool is_grid(const Expr *expr) {
  return expr->kind == EXPR_SYMBOL && expr->symbol->axes;
}

// `indices` are the nodes of a vector, or of one integer for each axis.
static Expr *grid_element(Checker *checker, Position at, Expr *grid, NodeList indices) {
  Compilation *c = checker->c;
  const Symbol *symbol = grid->symbol;
  Expr *element = new_expr(c, EXPR_INDEX, at, grid->type->element, grid, NULL);
  element->root = grid->root;
  uint32_t axes = 0;
  for (uint32_t i = 0; i < indices.count; i++) {
    Expr *index = check_value(checker, indices.items[i]);
    if (!type_has_integers(index->type) || (indices.count > 1 && index->type->shape != SHAPE_SCALAR))
      fail(c, index->at, index->type->number == NUMBER_FLOAT ? "a conversion is written int(x)" : NULL,
           "a grid takes an integer for each axis, or one vector of them, not %s", index->type->name);
    axes += type_components(index->type);
    PUSH(c, element->operands, index);
  }
  if (axes != symbol->axes)
    fail(c, at, format(c, "write %s[%s]", symbol->name, INDICES[symbol->axes]),
         "'%s' has %u axes, and this gives an index for %u", symbol->name, symbol->axes, axes);
  return element;
}

static void list_indices(Compilation *c, const Node *node, NodeList *indices) {
  if (node->kind == NODE_COMMA)
    list_indices(c, child(node, 0), indices);
  PUSH(c, *indices, node->kind == NODE_COMMA ? child(node, 1) : node);
}

Expr *grid_index(Checker *checker, const Node *node, Expr *grid) {
  NodeList indices = {0};
  list_indices(checker->c, child(node, 1), &indices);
  return grid_element(checker, node->at, grid, indices);
}

static _Noreturn void refuse_member(Compilation *c, const Node *node, const Symbol *grid) {
  const char *name = grid->name, *indices = INDICES[grid->axes];
  fail(c, node->at,
       format(c, "a grid has %s[%s], %s.size, %s.clamped(%s) and %s.length()", name, indices, name, name,
              indices, name),
       "'%s' has no %s '%s'", name, node->kind == NODE_FIELD ? "field" : "method", node->name);
}

Expr *grid_field(Compilation *c, const Node *node, Expr *grid) {
  if (strcmp(node->name, "size") != 0)
    refuse_member(c, node, grid->symbol);
  return new_expr(c, EXPR_SIDES, node->at, type_vector(TYPE_INT, grid->symbol->axes), grid, NULL);
}

Expr *grid_method(Checker *checker, const Node *node, Expr *grid) {
  if (strcmp(node->name, "clamped") != 0)
    refuse_member(checker->c, node, grid->symbol);
  NodeList indices = {.items = node->children.items + 1, .count = node->children.count - 1};
  Expr *element = grid_element(checker, node->at, grid, indices);
  element->is_clamped = true;
  return element;
}
