#include "compiler/term/write.h"

#include "base/numbers.h"

#include <inttypes.h>

// Writing out conversions deepens an expression, so one with more levels than this may pass a limit.
enum { MOST_WAITING_LEVELS = 48 };

typedef struct {
  Compilation *c;
  const FreeName *names;
  const GpuInfo *device;
  ReadTerm *read;
  Term *term;
  Text text;
  uint32_t depth;
  bool names_rows;       // as in a Signature
  const uint32_t *sides; // of the space, unless that is flat
} Writer;

#define PUT(w, ...) text_add((w)->c, &(w)->text, __VA_ARGS__)

static void write_expr(Writer *w, const Expr *expr);

static const char *name_of(Writer *w, const Type *type) {
  const Type *innermost = type_innermost(type, NULL);
  if (innermost->shape != SHAPE_STRUCT)
    return type->name;
  return format(w->c, STRUCT_ALIAS "%ju%s", (uintmax_t)(uintptr_t)innermost,
                type->name + strlen(innermost->name));
}

static void write_literal(Writer *w, const Constant *scalar) {
  const Type *type = scalar->type;
  uint64_t bits = 0;
  number_store(type, scalar->number, &bits);
  if (type == TYPE_FLOAT)
    PUT(w, "uintBitsToFloat(0x%" PRIx64 "u)", bits);
  else if (type == TYPE_HALF)
    PUT(w, "uint16BitsToFloat16(0x%" PRIx64 "us)", bits);
  else
    PUT(w, "%s(0x%" PRIx64 "ul)", type == TYPE_DOUBLE ? "uint64BitsToDouble" : type->name, bits);
}

// A device with no doubles can still compare an integer with a double that is a literal.
static void write_constant(Writer *w, const Constant *constant, bool is_literal) {
  const Type *type = constant->type;
  Term *term = w->term;
  if (type->shape != SHAPE_SCALAR) {
    for (uint32_t i = 0; i < type->count; i++) {
      PUT(w, i > 0 ? ", " : "%s(", name_of(w, type));
      write_constant(w, constant_part(w->c, constant, i), is_literal || type->shape == SHAPE_ARRAY);
    }
    PUT(w, ")");
  } else if (is_literal || term->number_count == MAX_TERM_NUMBERS || may_lack_type(w->device, type)) {
    write_literal(w, constant);
  } else {
    PUT(w, "k%u", term->number_count);
    term->numbers[term->number_count++] = (TermNumber){type, constant->number};
  }
}

// Operands are numbered as they are met, so the order of a table of names changes nothing.
static void write_operand(Writer *w, const Expr *expr) {
  Term *term = w->term;
  uint32_t name = (uint32_t)((const FreeName *)expr->symbol->external - w->names), operand = 0;
  while (operand < term->operand_count && w->read->names[operand] != name)
    operand++;
  if (operand == MAX_TERM_OPERANDS)
    fail_as(w->c, ERROR_LIMIT, expr->at, NULL, "an expression can use %d vecs at most", MAX_TERM_OPERANDS);
  term->operand_count += operand == term->operand_count;
  term->operands[operand] = expr->type;
  w->read->names[operand] = name;
  PUT(w, "a%u", operand);
}

// Each letter in capitals stands for a side. An empty space has no cells, but still must not divide by zero.
static void write_with_sides(Writer *w, const char *text) {
  for (; *text; text++)
    if (*text >= 'X' && *text <= 'Z')
      write_constant(w, constant_integer(w->c, TYPE_INT, (int64_t)larger(w->sides[*text - 'X'], 1)), false);
    else
      PUT(w, "%c", *text);
}

static void write_fact(Writer *w, const Expr *expr) {
  bool is_position = expr->fact == FACT_POSITION || expr->fact == FACT_GLOBAL_ID;
  w->term->knows_index = true;
  w->names_rows |= is_position || expr->fact == FACT_SIZE;
  if (w->sides && (is_position || expr->fact == FACT_SIZE)) {
    write_with_sides(w, is_position ? "ivec3(index % X, index / X % Y, index / X / Y)" : "ivec3(X, Y, Z)");
  } else if (expr->fact == FACT_INDEX || is_position || expr->fact == FACT_INSIDE) {
    PUT(w, is_position ? "ivec3(index, 0, 0)" : expr->fact == FACT_INDEX ? "index" : "true");
  } else {
    w->term->cannot_wait = true;
    PUT(w, "%s(%s%s)", expr->type->name, strncmp(expr->text, "gl_", 3) == 0 ? "" : "space.", expr->text);
  }
}

// Drivers multiply out a small power that they can see, and users count on that for a negative base.
static bool needs_literal(const Expr *call, uint32_t position) {
  const Constant *value = call->operands.items[position]->constant;
  if (!value || !call->builtin || position == 0)
    return false;
  double first = (value->parts ? value->parts[0] : value)->number.real;
  return call->builtin->is_subgroup ||
         (strcmp(call->builtin->name, "pow") == 0 && (first == 2 || first == 3 || first == 4));
}

static void write_arguments(Writer *w, const Expr *call) {
  for (uint32_t i = 0; i < call->operands.count; i++) {
    if (i > 0)
      PUT(w, ", ");
    if (needs_literal(call, i))
      write_constant(w, call->operands.items[i]->constant, true);
    else
      write_expr(w, call->operands.items[i]);
  }
}

static void write_call(Writer *w, const char *name, const Expr *call) {
  PUT(w, "%s(", name);
  write_arguments(w, call);
  PUT(w, ")");
}

static void write_string(Writer *w, const char *text) {
  static const char MEANINGS[] = "\n\t\r\\\"", LETTERS[] = "ntr\\\"";
  PUT(w, "\"");
  for (; *text; text++) {
    const char *special = strchr(MEANINGS, *text);
    PUT(w, special ? "\\%c" : "%c", special ? LETTERS[special - MEANINGS] : *text);
  }
  PUT(w, "\"");
}

static void write_report(Writer *w, const Expr *expr) {
  bool prints = expr->kind == EXPR_PRINT;
  w->term->cannot_wait = true;
  PUT(w, prints ? "printf(" : "assert(");
  if (!prints)
    write_arguments(w, expr);
  if (expr->text) {
    PUT(w, "%s", prints ? "" : ", ");
    write_string(w, expr->text);
  }
  if (prints && expr->operands.count > 0) {
    PUT(w, ", ");
    write_arguments(w, expr);
  }
  PUT(w, ")");
}

static bool may_be_zero(Writer *w, const Expr *divisor) {
  const Constant *value = divisor->constant;
  for (uint32_t i = 0; value && i < type_components(value->type); i++)
    if (constant_exact(value->type->count ? constant_part(w->c, value, i) : value) == 0)
      return true;
  return !value;
}

static bool is_infix(const Expr *expr) {
  return expr->kind == EXPR_BINARY && !expr->constant &&
         !(operator_compares(expr->op) && expr->type->shape == SHAPE_VECTOR);
}

// A long chain such as a + b + c gets no parentheses, which would count as nesting.
static void write_infix(Writer *w, const Expr *expr) {
  const Expr *left = expr->operands.items[0], *right = expr->operands.items[1];
  if (is_infix(left) && OPERATOR_INFO[left->op].precedence >= OPERATOR_INFO[expr->op].precedence)
    write_infix(w, left);
  else
    write_expr(w, left);
  PUT(w, " %s ", OPERATOR_INFO[expr->op].symbol);
  write_expr(w, right);
  w->term->cannot_wait |=
      operator_divides(expr->op) && type_has_integers(expr->type) && may_be_zero(w, right);
}

static void write_selection(Writer *w, const Expr *expr) {
  const Expr *base = expr->operands.items[0];
  bool named_rows = w->names_rows;
  write_expr(w, base);
  if (takes_x_of_fact(expr))
    w->names_rows = named_rows;
  if (expr->kind == EXPR_FIELD) {
    PUT(w, "." FIELD_ALIAS "%u", expr->position);
  } else if (expr->kind == EXPR_SWIZZLE) {
    for (uint32_t i = 0; i < type_components(expr->type); i++)
      PUT(w, i > 0 ? "%c" : ".%c", "xyzw"[expr->components[i]]);
  } else if (expr->operands.items[1]->constant) {
    PUT(w, "[%" PRId64 "]", expr->operands.items[1]->constant->number.integer);
  } else {
    w->term->cannot_wait = true;
    PUT(w, "[");
    write_expr(w, expr->operands.items[1]);
    PUT(w, "]");
  }
}

// The forms that need parentheses around them.
static void write_compound(Writer *w, const Expr *expr) {
  Expr *const *operands = expr->operands.items;
  const char *symbol = OPERATOR_INFO[expr->op].symbol;
  if (expr->kind == EXPR_BINARY) {
    write_infix(w, expr);
  } else if (expr->kind == EXPR_UNARY) {
    PUT(w, "%s", symbol);
    write_expr(w, operands[0]);
  } else if (expr->kind == EXPR_COMMA) {
    write_arguments(w, expr);
  } else if (expr->kind == EXPR_CHOICE) {
    for (int i = 0; i < 3; i++) {
      write_expr(w, operands[i]);
      PUT(w, "%s", i == 0 ? " ? " : i == 1 ? " : " : "");
    }
  } else if (expr->kind == EXPR_ASSIGN) {
    w->term->cannot_wait = true;
    write_expr(w, operands[0]);
    PUT(w, expr->is_postfix ? "%s%s" : " %s= ", symbol, symbol);
    if (!expr->is_postfix)
      write_expr(w, operands[1]);
  } else {
    fail(w->c, expr->at, "write a kernel", "this cannot stand in a vec's expression");
  }
}

// A Random's type is gone once the term is read, so one can only be made and drawn from at once.
static void write_draw(Writer *w, const Expr *draw) {
  const Expr *source = draw->operands.items[0],
             *bound = draw->operands.count > 1 ? draw->operands.items[1] : NULL;
  if (!draw->text || source->kind != EXPR_CALL)
    fail(w->c, draw->at, "as in random(seed).next_float()",
         "in a vec's expression, a Random must be drawn from as it is made");
  write_call(w, "random", source);
  PUT(w, ".%s(", draw->text);
  if (bound) // one that is not constant comes inside the call that checks it
    write_expr(w, bound->constant ? bound : bound->operands.items[0]);
  PUT(w, ")");
  w->term->cannot_wait |= bound && !bound->constant;
}

static void write_form(Writer *w, const Expr *expr) {
  bool is_operator = expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY;
  const char *per_component = OPERATOR_INFO[expr->op].per_component;
  if (expr->kind == EXPR_SYMBOL) {
    write_operand(w, expr);
  } else if (expr->kind == EXPR_FACT) {
    write_fact(w, expr);
  } else if (expr->kind == EXPR_INDEX || expr->kind == EXPR_FIELD || expr->kind == EXPR_SWIZZLE) {
    write_selection(w, expr);
  } else if (expr->kind == EXPR_CONVERT || expr->kind == EXPR_CONSTRUCT) {
    write_call(w, name_of(w, expr->type), expr);
  } else if (expr->kind == EXPR_CALL) {
    write_draw(w, expr);
  } else if (expr->kind == EXPR_BUILTIN) {
    w->term->cannot_wait |= expr->builtin->is_subgroup;
    write_call(w, expr->builtin->name, expr);
  } else if (expr->kind == EXPR_ASSERT || expr->kind == EXPR_PRINT) {
    write_report(w, expr);
  } else if (is_operator && per_component && expr->type->shape == SHAPE_VECTOR) {
    write_call(w, per_component, expr);
  } else {
    PUT(w, "(");
    write_compound(w, expr);
    PUT(w, ")");
  }
}

static void write_expr(Writer *w, const Expr *expr) {
  if (expr->constant) {
    write_constant(w, expr->constant, false);
    return;
  }
  w->depth++;
  write_form(w, expr);
  w->depth--;
  w->term->cannot_wait |=
      w->depth > MOST_WAITING_LEVELS || (expr->type && may_lack_type(w->device, expr->type));
}

void write_term(Compilation *c, const Expr *expr, const TermRequest *request, const GpuInfo *device,
                ReadTerm *read) {
  const Writer start = {.c = c, .names = request->names, .device = device, .read = read, .term = &read->term};
  Writer w = start;
  write_expr(&w, expr);
  if (w.names_rows && request->sides) {
    w = start;
    w.sides = request->sides;
    read->term = (Term){0};
    write_expr(&w, expr);
  }
  read->term.cannot_wait |= may_lack_type(device, expr->type);
  read->term.type = expr->type;
  read->term.text = w.text.text;
}
