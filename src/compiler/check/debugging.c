// printf and assert.
#include "compiler/check/internal.h"

static const char *skip(const char *text, const char *letters, int most) {
  for (; most > 0 && *text && strchr(letters, *text); most--)
    text++;
  return text;
}

// Gives the format as src/runtime/print.c reads it, and counts the values that it takes.
static const char *read_format(Compilation *c, const Node *string, uint32_t *count) {
  static const char DIGITS[] = "0123456789";
  char *plain = allocate(c, strlen(string->name) + 1), *end = plain;
  for (const char *next = string->name; *next; *end++ = *next++) {
    if (*next != '%')
      continue;
    *end++ = *next++;
    if (*next == '%')
      continue;
    const char *flags = next;
    next = skip(skip(next, "-+ #0", 3), DIGITS, 2);
    if (*next == '.')
      next = skip(next + 1, DIGITS, 2);
    while (flags < next)
      *end++ = *flags++;
    if (*next == 'v')
      next = skip(next + 1, "234", 1);
    next = skip(skip(next, "lhz", 1), "lh", 1);
    if (skip(next, "diuxXoeEfFgG", 1) == next)
      fail(c, string->at, NULL, "printf takes %s, with widths up to 99",
           "%d, %i, %u, %x, %X, %o, %f, %e and %g");
    ++*count;
  }
  return plain;
}

Expr *check_printf(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  const NodeList *arguments = &node->children;
  if (!arguments->count || arguments->items[0]->kind != NODE_STRING)
    fail(c, node->at, NULL, "printf's first argument is a format in double quotes");
  uint32_t count = 0;
  Expr *print = new_expr(c, EXPR_PRINT, node->at, NULL, NULL, NULL);
  print->text = read_format(c, arguments->items[0], &count);
  if (count != arguments->count - 1)
    fail(c, node->at, NULL, "this format prints %u values, but %u follow it", count, arguments->count - 1);
  check_limit(c, node->at, LIMIT_PARAMETERS, count);
  for (uint32_t i = 1; i <= count; i++) {
    Expr *value = check_value(checker, arguments->items[i]);
    if (type_component(value->type)->shape != SHAPE_SCALAR)
      fail(c, value->at, NULL, "printf prints numbers, bools and vectors, not %s", value->type->name);
    PUSH(c, print->operands, value);
  }
  return print;
}

Expr *check_assert(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  const NodeList *arguments = &node->children;
  bool has_text = arguments->count == 2 && arguments->items[1]->kind == NODE_STRING;
  if (arguments->count != 1 && !has_text)
    fail(c, node->at, NULL,
         "assert takes a condition, and may take a text: assert(x > 0, \"x is positive\")");
  Expr *condition = as_condition(c, check_value(checker, arguments->items[0]));
  Expr *made = new_expr(c, EXPR_ASSERT, node->at, NULL, condition, NULL);
  made->text = has_text ? arguments->items[1]->name : NULL;
  return made;
}
