#include "compiler/check/internal.h"

#include "model/term.h"
#include "os/extensions.h"

#include <stdlib.h>

bool is_atomic(const Expr *expr) {
  return expr->root && expr->root->is_atomic;
}

bool is_map(const Expr *expr) {
  return expr->kind == EXPR_SYMBOL && expr->symbol->key_type;
}

bool names_a_push(const Node *method) {
  return strcmp(method->name, "push") == 0 || strcmp(method->name, "try_push") == 0;
}

bool is_queue(const Expr *expr) {
  return expr->kind == EXPR_SYMBOL && expr->symbol->mode == MODE_APPEND;
}

static bool is_array(const Expr *expr) {
  return expr->type && expr->type->shape == SHAPE_ARRAY;
}

static bool has_no_size(const Expr *expr) {
  return is_array(expr) && expr->type->count == 0;
}

bool is_reference(const Expr *expr) {
  return is_atomic(expr) || is_queue(expr) || has_no_size(expr);
}

const char *atomic_spelling(Compilation *c, const Expr *atomic) {
  if (atomic->kind == EXPR_FIELD) {
    const Expr *whole = atomic->operands.items[0];
    return format(c, "%s.%s", atomic_spelling(c, whole), whole->type->fields[atomic->position].name);
  }
  return format(c, "%s%s", atomic->root->name, atomic->kind == EXPR_INDEX || is_array(atomic) ? "[i]" : "");
}

Expr *as_effect(Compilation *c, Expr *expr) {
  if (!is_reference(expr))
    return expr;
  const char *name = expr->root ? expr->root->name : "xs";
  if (is_image(expr, &(ImageType){0}))
    fail(c, expr->at, format(c, "use imageLoad(%s, position)", name), "'%s' is an image, not a value", name);
  if (is_queue(expr))
    fail(c, expr->at, format(c, "%s.push(x)", name), "'%s' is a queue, and can only be pushed to", name);
  if (is_array(expr))
    fail(c, expr->at, format(c, "index it: %s[i]", name), "'%s' has many elements, and cannot be used whole",
         name);
  fail(c, expr->at, format(c, "use %s.load()", atomic_spelling(c, expr)),
       "'%s' is atomic, and cannot be read like a variable", name);
}

Expr *as_value(Compilation *c, Expr *expr) {
  if (expr->type)
    return as_effect(c, expr);
  if (expr->kind == EXPR_ATOMIC && expr->operation == ATOMIC_MERGE)
    fail(c, expr->at, "fetch_update(f, x) gives the old value", "merge gives no value");
  if (expr->kind == EXPR_ATOMIC)
    fail(c, expr->at, "exchange(x) stores, and gives the old value", "store gives no value");
  if (expr->kind == EXPR_PUSH)
    fail(c, expr->at, "try_push(x) gives whether there was room", "push gives no value");
  const char *name = expr->routine ? expr->routine->name : expr->builtin ? expr->builtin->name : NULL;
  fail(c, expr->at, NULL, "%s gives no value", name ? format(c, "'%s' is void, and", name) : "this");
}

Expr *as_condition(Compilation *c, Expr *expr) {
  const Type *type = as_value(c, expr)->type;
  if (type == TYPE_BOOL)
    return expr;
  const char *hint = expr->kind == EXPR_ASSIGN && !expr->op ? "a test for equality is =="
                     : type->shape == SHAPE_SCALAR          ? "compare it: x != 0"
                     : type->number == NUMBER_BOOL          ? "use any(v) or all(v)"
                                                            : NULL;
  fail(c, expr->at, hint, "a condition must be boolean, not %s", type->name);
}

Expr *as_target(Compilation *c, Expr *expr) {
  Symbol *root = expr->root;
  if (!root)
    fail(c, expr->at, NULL, "only a variable, or a part of one, can be assigned to");
  if (root->why_read_only)
    fail(c, expr->at, root->why_read_only, "cannot assign to '%s'", root->name);
  root->is_written = true;
  return expr;
}

Expr *check_value(Checker *checker, const Node *node) {
  return as_value(checker->c, checker->expression(checker, node));
}

ExactInteger check_integer(Checker *checker, const Node *node, const char *problem) {
  const Expr *value = check_value(checker, node);
  refuse_zero_division(checker->c, value);
  if (!value->constant || !type_is_integer(value->type))
    fail(checker->c, node->at, NULL, "%s", problem);
  return constant_exact(value->constant);
}

static Expr *part_of(Compilation *c, ExprKind kind, Position at, const Type *type, Expr *base, Expr *index) {
  Expr *part = new_expr(c, kind, at, type, base, index);
  part->root = base->root;
  part->fallback = base->fallback;
  part->looseness = base->looseness == LOOSE_REAL ? LOOSE_REAL : FIRM;
  return part;
}

// What a swizzle that repeats a component stands on, so that it cannot be assigned to.
static Symbol *repeated_root(Compilation *c, const Symbol *root) {
  Symbol *stand_in = NEW(c, Symbol);
  stand_in->name = root->name;
  stand_in->why_read_only = root->why_read_only ? root->why_read_only : "this swizzle repeats a component";
  return stand_in;
}

// A swizzle of a swizzle is one swizzle.
static Expr *swizzle(Compilation *c, Position at, Expr *base, const uint8_t *picks, uint32_t count) {
  bool merges = base->kind == EXPR_SWIZZLE;
  Expr *made = part_of(c, EXPR_SWIZZLE, at, type_vector(type_scalar(base->type), count), base, NULL);
  if (merges) {
    made->operands.items[0] = base->operands.items[0];
    made->root = base->root ? made->operands.items[0]->root : NULL;
  }
  unsigned seen = 0;
  for (uint32_t i = 0; i < count; i++) {
    made->components[i] = merges ? base->components[picks[i]] : picks[i];
    seen |= 1U << made->components[i];
  }
  if (made->root && count_ones(seen) < count)
    made->root = repeated_root(c, made->root);
  return fold_expr(c, made);
}

static Expr *component_of(Compilation *c, Position at, Expr *vector, uint8_t component) {
  return swizzle(c, at, vector, &component, 1);
}

static void check_indexable(Compilation *c, Position at, Expr *base) {
  if (is_array(base) && !is_queue(base) && !is_image(base, &(ImageType){0}))
    return;
  if (is_atomic(base))
    fail(c, at, NULL, "'%s' is one atomic, and cannot be indexed", atomic_spelling(c, base));
  if (as_value(c, base)->type->element)
    return;
  const char *hint =
      base->kind == EXPR_SYMBOL && base->symbol->is_per_cell
          ? format(c, "it is this cell's element; declare it as %s[] to see them all", base->symbol->name)
          : NULL;
  fail(c, at, hint, "a value of type %s cannot be indexed", base->type->name);
}

Expr *index_of(Compilation *c, Position at, Expr *base, Expr *index) {
  check_indexable(c, at, base);
  const Type *type = base->type;
  if (is_map(base))
    index = convert_implicitly(c, index, base->symbol->key_type, " for a key");
  else if (!type_is_integer(index->type))
    fail(c, index->at, index->type->shape == SHAPE_SCALAR ? "a conversion is written int(x)" : NULL,
         "an index must be an integer, not %s", index->type->name);
  if (index->constant && type->count) {
    ExactInteger position = constant_exact(index->constant);
    if (position < 0 || position >= type->count)
      fail(c, at, position == type->count ? "indices start at 0" : NULL, "index %s%llu is outside %s",
           position < 0 ? "-" : "", (unsigned long long)(position < 0 ? -position : position), type->name);
    if (base->kind == EXPR_SWIZZLE)
      return component_of(c, at, base, (uint8_t)position);
  }
  Expr *element = part_of(c, EXPR_INDEX, at, type->element, base, index);
  if (base->kind == EXPR_SWIZZLE)
    element->root = NULL;
  return fold_expr(c, element);
}

// Gives how many components the name picks, or 0 if it is no swizzle of so many.
static uint32_t read_swizzle(const char *name, uint32_t available, uint8_t *picks) {
  static const char *const SETS[] = {"xyzw", "rgba", "stpq"};
  size_t count = strlen(name);
  for (int set = 0; set < 3 && count <= 4; set++) {
    size_t known = 0;
    for (const char *letter; known < count && (letter = memchr(SETS[set], name[known], available)); known++)
      picks[known] = (uint8_t)(letter - SETS[set]);
    if (known == count)
      return (uint32_t)count;
  }
  return 0;
}

// A struct can have thousands of fields, so each gets a table on its first use.
static const Field *field_named(Checker *checker, const Node *node, const Type *type) {
  Compilation *c = checker->c;
  if (strncmp(node->name, FIELD_ALIAS, strlen(FIELD_ALIAS)) == 0) {
    unsigned long position = strtoul(node->name + strlen(FIELD_ALIAS), NULL, 10);
    return position < type->count ? &type->fields[position] : NULL;
  }
  uintptr_t key = (uintptr_t)type;
  void **slot = slot_of(c, &checker->fields, &key, sizeof key);
  if (!*slot) {
    count_operations(checker, node->at, type->count);
    *slot = NEW(c, Table);
    for (const Field *field = type->fields; field < type->fields + type->count; field++)
      *slot_of(c, *slot, field->name, strlen(field->name)) = (void *)field;
  }
  return table_find(*slot, node->name, strlen(node->name));
}

static _Noreturn void refuse_field(Compilation *c, const Node *node, const Type *type) {
  Suggestion suggestion;
  suggestion_start(&suggestion, node->name);
  for (uint32_t i = 0; type->fields && i < type->count; i++)
    suggestion_offer(&suggestion, type->fields[i].name);
  const char *hint = type->shape == SHAPE_VECTOR
                         ? format(c, "its components are %.*s", (int)type->count, "xyzw")
                         : suggestion_hint(c, &suggestion);
  fail(c, node->at, hint, "%s has no field '%s'", type->name, node->name);
}

Expr *field_of(Checker *checker, const Node *node, Expr *base) {
  Compilation *c = checker->c;
  refuse_length_habit(c, node, base);
  if (is_atomic(base) && base->type->shape == SHAPE_VECTOR)
    fail(c, node->at, "use an operation on all of it, or a struct with a scalar field for each component",
         "'%s' is an atomic vector, so its components cannot be named", atomic_spelling(c, base));
  const Type *type = is_atomic(base) && base->type->fields ? base->type : as_value(c, base)->type;
  refuse_references(c, node->at, type);
  const Field *field = type->fields ? field_named(checker, node, type) : NULL;
  if (field && is_atomic(base) && field->type->shape == SHAPE_ARRAY)
    fail(c, node->at, "make it an atomic array of its own, or use fetch_update on the whole value",
         "'%s' is an array, which cannot be updated as a field of an atomic", field->name);
  if (field) {
    Expr *part = part_of(c, EXPR_FIELD, node->at, field->type, base, NULL);
    part->position = (uint32_t)(field - type->fields);
    return fold_expr(c, part);
  }
  uint8_t picks[4];
  uint32_t count = read_swizzle(node->name, type_components(type), picks);
  if (!count || type_component(type)->shape != SHAPE_SCALAR)
    refuse_field(c, node, type);
  return swizzle(c, node->at, base, picks, count);
}

Expr *length_of(Compilation *c, Position at, Expr *base) {
  if (!base->type || !base->type->element || is_map(base) || (is_reference(base) && !is_array(base)))
    fail(c, at, NULL, "only an array, a vector or a matrix has a length()");
  return has_no_size(base) ? new_expr(c, EXPR_LENGTH, at, TYPE_INT, base, NULL)
                           : constant_expr(c, at, constant_integer(c, TYPE_INT, base->type->count));
}

void refuse_length_habit(Compilation *c, const Node *node, const Expr *object) {
  if (!is_array(object) || is_map(object) ||
      !strstr(" length len size count ", format(c, " %s ", node->name)))
    return;
  const char *name = object->root ? object->root->name : "xs";
  fail(c, node->at, format(c, "use %s.length()", name), "'%s' has no %s '%s'", name,
       node->kind == NODE_FIELD ? "field" : "method", node->name);
}
