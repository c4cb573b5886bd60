// Calls into the library, and the rules for a Random.
#include "compiler/check/library.h"

#include "base/numbers.h"

const Routine *library_overload(Checker *library, const char *name, const Expr *call) {
  const TopLevels *overloads = &top_name(library->declarations, name)->overloads;
  for (uint32_t i = 0; i < overloads->count; i++) {
    Definition *helper = definition_of(library, overloads->items[i]);
    bool fits = parameter_count(helper->top->node) == call->operands.count;
    for (uint32_t k = 0; fits && k < call->operands.count; k++)
      fits = formals_of(library, helper)[k].type == call->operands.items[k]->type;
    if (fits)
      return use_definition(library, helper, helper->top->node->at).routine;
  }
  fail_internally(library->c, "the library has no such %s", name);
}

static Expr *finish_call(Checker *checker, const char *name, Expr *call) {
  call->routine = library_overload(random_library(checker), name, call);
  call->type = call->routine->returns;
  return call;
}

// A struct from `use` can bring the library's type with it, so the name alone does not tell.
static bool is_random_type(Checker *checker, const Type *type, Position at) {
  return type && checker->library != checker && strcmp(type->name, "Random") == 0 &&
         type == random_type(checker, at);
}

bool is_random(Checker *checker, const Expr *expr) {
  return is_random_type(checker, expr->type, expr->at) && !is_reference(expr);
}

bool names_random(const Checker *checker, const char *name) {
  return strcmp(name, "random") == 0 && !declares_function(checker, name);
}

static Expr *as_integer(Compilation *c, Expr *value, const char *what) {
  if (!type_is_integer(as_value(c, value)->type))
    fail(c, value->at, NULL, "%s must be an integer, not %s", what, value->type->name);
  return value;
}

Expr *random_call(Checker *checker, Expr *call) {
  Compilation *c = checker->c;
  if (call->operands.count < 1 || call->operands.count > 2)
    fail(c, call->at, "write `Random r = random(seed);`, and then r.next_float()",
         "random takes a seed, and may take a stream");
  if (call->operands.count == 1) {
    Expr *index = new_expr(c, EXPR_FACT, call->at, TYPE_INT, NULL, NULL);
    index->fact = FACT_INDEX;
    // A driver that knows the upper half to be 0 saves a product.
    index = with_scalar(c, index, TYPE_UINT);
    PUSH(c, call->operands, index);
  }
  for (uint32_t i = 0; i < 2; i++) {
    Expr **number = &call->operands.items[i];
    *number = with_scalar(c, as_integer(c, *number, i == 0 ? "a seed" : "a stream"), TYPE_UINT64);
  }
  return finish_call(checker, "random", call);
}

// A copy of a helper whose first statement is an assertion, which then fails at this position.
static const Routine *asserting_at(Compilation *c, const Routine *routine, Position at) {
  Routine *copy = memcpy(NEW(c, Routine), routine, sizeof *copy);
  Stmt *body = NEW(c, Stmt), *first = memcpy(NEW(c, Stmt), routine->body->statements.items[0], sizeof *first);
  Expr *assertion = memcpy(NEW(c, Expr), first->value, sizeof *assertion);
  assertion->at = at;
  first->value = assertion;
  *body = (Stmt){.kind = STMT_BLOCK, .at = at};
  for (uint32_t i = 0; i < routine->body->statements.count; i++)
    PUSH(c, body->statements, i == 0 ? first : routine->body->statements.items[i]);
  copy->body = body;
  return copy;
}

// The argument of next_below, in the type of the result.
static Expr *check_bound(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  Expr *bound = as_integer(c, check_value(checker, node), "the bound of next_below");
  if (bound->constant && constant_exact(bound->constant) < 1)
    fail(c, bound->at, NULL, "next_below needs a bound above 0");
  bool is_word = bound->looseness == LOOSE_INTEGER && bound->type != TYPE_INT &&
                 type_holds(TYPE_UINT, constant_exact(bound->exact));
  bound = with_scalar(c, bound, is_word ? TYPE_UINT : promoted(bound->type));
  if (bound->constant)
    return bound;
  Expr *checked = finish_call(checker, "checked_bound", new_expr(c, EXPR_CALL, bound->at, NULL, bound, NULL));
  checked->routine = asserting_at(c, checked->routine, bound->at);
  return checked;
}

Expr *random_member(Checker *checker, const Node *node, Expr *object) {
  static const struct {
    const char *name;
    bool takes_bound;
  } METHODS[] = {{"next_uint", false},
                 {"next_float", false},
                 {"next_double", false},
                 {"next_normal", false},
                 {"next_below", true}};
  Compilation *c = checker->c;
  size_t found = 0;
  while (found < COUNT_OF(METHODS) && strcmp(METHODS[found].name, node->name) != 0)
    found++;
  if (found == COUNT_OF(METHODS))
    fail(c, node->at, CHOICES_HINT(c, node->name, METHODS), "a Random has no method '%s'", node->name);
  bool takes_bound = METHODS[found].takes_bound;
  if (node->kind != NODE_METHOD || node->children.count != 1U + takes_bound)
    fail(c, node->at, format(c, "write r.%s(%s)", node->name, takes_bound ? "n" : ""),
         "%s is a method that takes %s argument", node->name, takes_bound ? "one" : "no");
  const Symbol *variable = object->root;
  if (variable && variable->why_read_only)
    fail(c, node->at, variable->why_read_only, "%s changes '%s', which cannot be written", node->name,
         variable->name);
  Expr *call = new_expr(c, EXPR_CALL, node->at, NULL, variable ? as_target(c, object) : object,
                        takes_bound ? check_bound(checker, child(node, 1)) : NULL);
  call->text = node->name;
  return finish_call(checker, variable ? node->name : format(c, "%s_once", node->name), call);
}

// A helper that returns a Random, alone or in a struct, may be handing the copy back.
static bool may_hand_back(const Routine *routine, const Type *random) {
  const Type *type = routine->returns;
  for (uint32_t i = 0; type && type->fields && i < type->count; i++)
    if (type->fields[i].type == random)
      return true;
  return type == random;
}

void refuse_copied_random(Checker *checker, const Expr *call) {
  for (uint32_t i = 0; i < call->operands.count; i++) {
    const Symbol *formal = call->routine->parameters.items[i];
    const Expr *argument = call->operands.items[i];
    if (formal->mode == MODE_CELL_IN && formal->is_written && argument->root &&
        is_random(checker, argument) && !may_hand_back(call->routine, argument->type))
      fail(checker->c, argument->at,
           format(checker->c, "declare its parameter `inout Random %s`", formal->name),
           "'%s' draws from a copy of '%s', so the same numbers would come again", call->routine->name,
           argument->root->name);
  }
}
