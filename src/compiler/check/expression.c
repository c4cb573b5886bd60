#include "compiler/check/library.h"
#include "compiler/check/shader.h"

#include "compiler/front/front.h"

Expr *check_effect(Checker *checker, const Node *node) {
  return as_effect(checker->c, check_expression(checker, node));
}

bool prunes(const Checker *checker, const Expr *condition) {
  return checker->find && condition->constant && condition->type == TYPE_BOOL;
}

static bool is_in_shader(const Checker *checker) {
  return checker->declarations->is_shader;
}

static const char *unknown_name_hint(Compilation *c, const Node *node, const Suggestion *suggestion) {
  const char *hint = habit_hint(c, node->at);
  hint = hint ? hint : foreign_hint(c, node->name);
  return hint ? hint : suggestion_hint(c, suggestion);
}

static _Noreturn void refuse_name(Checker *checker, const Node *node, bool is_type) {
  Compilation *c = checker->c;
  if (is_type || is_function(checker, node))
    fail(c, node->at, habit_hint(c, node->at), "'%s' is a %s, not a value", node->name,
         is_type ? "type" : "function");
  if (strcmp(node->name, "space") == 0)
    fail(c, node->at, "use space.x, space.index or another of its fields", "'space' is not a value");
  if (strcmp(node->name, "Ordering") == 0)
    fail(c, node->at, "as in n.load(Ordering.Acquire)", "an ordering can only end an atomic's method");
  Suggestion *suggestion = NEW(c, Suggestion);
  suggestion_start(suggestion, node->name);
  offer_visible_names(checker, suggestion, NAMES_VARIABLES);
  offer_glsl_variables(suggestion);
  suggestion_offer(suggestion, "space");
  const char *hint = unknown_name_hint(c, node, suggestion);
  if (checker->has_free_names)
    fail_as(c, ERROR_ARGUMENT, node->at,
            hint ? hint : format(c, "give it in a table of names, as in {%s = 1}", node->name),
            "the name '%s' is unknown", node->name);
  fail(c, node->at, hint, "'%s' is not declared", node->name);
}

static Expr *check_name(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  External meaning = look_up(checker, node);
  Symbol *symbol = meaning.variable;
  if (symbol && symbol->kind == SYMBOL_BLOCK)
    fail(c, node->at, format(c, "name one of its members: %s.x", node->name), "'%s' is a block, not a value",
         node->name);
  if (symbol) {
    Expr *expr =
        new_expr(c, symbol->constant ? EXPR_CONSTANT : EXPR_SYMBOL, node->at, symbol->type, NULL, NULL);
    expr->constant = symbol->constant;
    expr->symbol = expr->root = symbol;
    if (symbol->is_precise && checker->frame.routine)
      checker->frame.routine->is_precise = true;
    return expr;
  }
  if (meaning.constant)
    return constant_expr(c, node->at, meaning.constant);
  if (meaning.value) {
    Expr *copy = memcpy(NEW(c, Expr), meaning.value, sizeof(Expr));
    copy->at = node->at;
    return copy;
  }
  Expr *expr = glsl_variable(checker, node);
  expr = expr ? expr : memory_constant(c, node);
  if (!expr)
    refuse_name(checker, node, meaning.type);
  return expr;
}

static Expr *check_binary(Checker *checker, const Node *node) {
  Expr *left = check_value(checker, child(node, 0));
  bool can_skip = node->op == OPERATOR_AND || node->op == OPERATOR_OR;
  if (can_skip && prunes(checker, left) && left->constant->number.integer == (node->op == OPERATOR_OR))
    return left;
  return (is_in_shader(checker) ? glsl_binary : binary_expr)(checker, node->at, node->op, left,
                                                             check_value(checker, child(node, 1)));
}

static Expr *check_comma(Checker *checker, const Node *node) {
  Expr *left = check_effect(checker, child(node, 0)), *right = check_effect(checker, child(node, 1));
  Expr *made = new_expr(checker->c, EXPR_COMMA, node->at, right->type, left, right);
  made->fallback = right->fallback;
  made->looseness = right->looseness == LOOSE_REAL && left->looseness != LOOSE_REAL ? LOOSE_REAL : FIRM;
  return fold_expr(checker->c, made);
}

static Expr *check_choice(Checker *checker, const Node *node) {
  Expr *condition = as_condition(checker->c, check_expression(checker, child(node, 0)));
  if (prunes(checker, condition))
    return check_effect(checker, child(node, condition->constant->number.integer ? 1 : 2));
  Expr *if_true = check_effect(checker, child(node, 1));
  return choice_expr(checker->c, node->at, condition, if_true, check_effect(checker, child(node, 2)));
}

static _Noreturn void refuse_atomic_write(Compilation *c, const Node *node, const Expr *target) {
  static const char *const CALLS[OPERATOR_COUNT] = {
      [OPERATOR_ADD] = "fetch_add",   [OPERATOR_SUBTRACT] = "fetch_sub", [OPERATOR_BIT_AND] = "fetch_and",
      [OPERATOR_BIT_OR] = "fetch_or", [OPERATOR_BIT_XOR] = "fetch_xor",
  };
  const char *atomic = atomic_spelling(c, target), *symbol = OPERATOR_INFO[node->op].symbol;
  bool is_step = node->kind == NODE_STEP;
  const char *hint =
      CALLS[node->op] ? format(c, "use %s.%s(%s)", atomic, CALLS[node->op], is_step ? "1" : "x")
      : node->op      ? format(c, "use %s.fetch_update(f)", atomic)
                      : format(c, "use %s.store(x), or %s.fetch_add(x) to add to it", atomic, atomic);
  fail(c, node->at, hint, "'%s' is atomic, and cannot be changed with '%s%s'", target->root->name, symbol,
       is_step ? symbol : "=");
}

static Expr *check_assignment(Checker *checker, const Node *node) {
  static const Node ONE = {.kind = NODE_INTEGER, .integer = 1};
  Compilation *c = checker->c;
  Expr *target = check_expression(checker, child(node, 0));
  if (is_atomic(target))
    refuse_atomic_write(c, node, target);
  as_target(c, as_value(c, target));
  Expr *value = node->kind == NODE_STEP ? literal_expr(c, &ONE) : check_value(checker, child(node, 1));
  if (node->kind == NODE_STEP)
    value->at = node->at;
  Expr *made = assignment_expr(c, node->at, node->op, target, value);
  made->is_postfix = node->is_postfix;
  return made;
}

static Expr *check_index(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  const Node *index = child(node, 1);
  if (!index)
    fail(c, node->at, NULL, "an index is missing between these brackets");
  Expr *base = check_expression(checker, child(node, 0));
  if (is_grid(base))
    return grid_index(checker, node, base);
  if (index->kind == NODE_COMMA) {
    const char *name = base->root ? base->root->name : "xs";
    bool has_rows = base->type && base->type->element && base->type->element->element && base->type->count;
    fail(c, index->at,
         has_rows ? format(c, "index each dimension: %s[i][j]", name)
                  : format(c, "declare it as a grid, %s[,], and pass it a vec from v:reshape(width, height)",
                           name),
         "only a grid's index can have a comma");
  }
  Expr *position = check_value(checker, index);
  return index_of(c, node->at, base, is_in_shader(checker) ? glsl_index(checker, base, position) : position);
}

static Expr *check_field(Checker *checker, const Node *node) {
  if (is_free_name(checker, child(node, 0), "space"))
    return space_field(checker, node);
  const Node *member = is_in_shader(checker) ? member_name(checker, node) : NULL;
  if (member)
    return check_name(checker, member);
  Expr *object = check_expression(checker, child(node, 0));
  if (is_grid(object))
    return grid_field(checker->c, node, object);
  return is_random(checker, object) ? random_member(checker, node, object) : field_of(checker, node, object);
}

// A method of a queue or a map.
static Expr *container_method(Checker *checker, const Node *node, Expr *object) {
  Compilation *c = checker->c;
  check_argument_count(c, node, node->children.count - 1, 1);
  Expr *value = check_value(checker, child(node, 1));
  if (is_map(object))
    return new_expr(c, EXPR_CONTAINS, node->at, TYPE_BOOL, object,
                    convert_implicitly(c, value, object->symbol->key_type, " for a key"));
  return new_expr(c, EXPR_PUSH, node->at, strcmp(node->name, "push") == 0 ? NULL : TYPE_BOOL,
                  as_target(c, object), convert_implicitly(c, value, object->type, " for this queue"));
}

static Expr *check_method(Checker *checker, const Node *node) {
  if (is_free_name(checker, child(node, 0), "space"))
    return space_method(checker, node);
  Expr *object = check_expression(checker, child(node, 0));
  if (is_random(checker, object))
    return random_member(checker, node, object);
  if (strcmp(node->name, "length") == 0) {
    check_argument_count(checker->c, node, node->children.count - 1, 0);
    return length_of(checker->c, node->at, object);
  }
  if (is_grid(object))
    return grid_method(checker, node, object);
  if ((is_map(object) && strcmp(node->name, "contains") == 0) || (is_queue(object) && names_a_push(node)))
    return container_method(checker, node, object);
  refuse_length_habit(checker->c, node, object);
  return atomic_method(checker, node, object);
}

static Expr *with_arguments(Checker *checker, const Node *node, ExprKind kind) {
  Compilation *c = checker->c;
  Expr *made = new_expr(c, kind, node->at, NULL, NULL, NULL);
  for (uint32_t i = 0; i < node->children.count; i++) {
    Expr *argument = check_expression(checker, child(node, i));
    PUSH(c, made->operands, kind == EXPR_CALL ? argument : as_value(c, argument));
  }
  return made;
}

static _Noreturn void refuse_function_name(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  const TopName *name = top_name(checker->declarations, node->name);
  if (name->is_kernel)
    fail(c, node->at, "move the shared code to a function", "'%s' is a kernel, and only Lua can run one",
         node->name);
  if (name->is_intrinsic)
    fail(c, node->at, NULL, "enki has no SPIR-V intrinsics, and '%s' is one", node->name);
  refuse_if_unsupported(checker, node);

  Suggestion *suggestion = NEW(c, Suggestion);
  suggestion_start(suggestion, node->name);
  offer_visible_names(checker, suggestion, NAMES_FUNCTIONS | NAMES_TYPES);
  offer_synchronizers(suggestion);
  for (const BuiltinForm *form = BUILTIN_FORMS; form->builtin.name; form++)
    suggestion_offer(suggestion, form->builtin.name);
  for (AtomicOperation operation = 0; operation < ATOMIC_OPERATION_COUNT; operation++)
    if (ATOMIC_INFO[operation].glsl)
      suggestion_offer(suggestion, ATOMIC_INFO[operation].glsl);
  suggestion_offer(suggestion, "printf");
  suggestion_offer(suggestion, "assert");
  const char *hint = unknown_name_hint(c, node, suggestion);
  if (!hint && node->name[0] >= 'A' && node->name[0] <= 'Z')
    hint = format(c, "if it is a struct from enki.struct, pass it in the option `use = {%s}`", node->name);
  fail(c, node->at, hint, "there is no function '%s'", node->name);
}

// A variable does not hide a function.
static Expr *check_call(Checker *checker, const Node *node) {
  bool has_helpers = top_name(checker->declarations, node->name)->overloads.count;
  if (node->dimensions.count || (!has_helpers && look_up_type(checker, node).type)) {
    Expr *made = with_arguments(checker, node, EXPR_CONSTRUCT);
    return finish_construct(checker->c, made, check_written_type(checker, node, &node->dimensions, made));
  }
  if (is_function(checker, node))
    return resolve_call(checker, node, with_arguments(checker, node, EXPR_CALL));
  if (strcmp(node->name, "printf") == 0 || strcmp(node->name, "debugPrintfEXT") == 0)
    return check_printf(checker, node);
  if (strcmp(node->name, "assert") == 0)
    return check_assert(checker, node);
  if (strcmp(node->name, "nonuniformEXT") == 0 && node->children.count == 1)
    return check_value(checker, child(node, 0));
  Expr *made = atomic_function(checker, node, NULL);
  made = made || !is_in_shader(checker) ? made : image_function(checker, node);
  made = made ? made : synchronizer(checker, node);
  if (!made)
    refuse_function_name(checker, node);
  return made;
}

static Expr *check_literal(Checker *checker, const Node *node) {
  if (node->kind == NODE_STRING)
    fail(checker->c, node->at, NULL, "a string can stand only in printf and assert");
  if (node->kind == NODE_LIST)
    fail(checker->c, node->at, "use a constructor, as in vec2(x, y)",
         "braces can only initialize a variable");
  return (is_in_shader(checker) ? glsl_literal : literal_expr)(checker->c, node);
}

static Expr *check_unary(Checker *checker, const Node *node) {
  return (is_in_shader(checker) ? glsl_unary : unary_expr)(checker->c, node->at, node->op,
                                                           check_value(checker, child(node, 0)));
}

Expr *check_expression(Checker *checker, const Node *node) {
  static Expr *(*const BY_KIND[])(Checker *, const Node *) = {
      [NODE_INTEGER] = check_literal, [NODE_REAL] = check_literal,      [NODE_BOOL] = check_literal,
      [NODE_STRING] = check_literal,  [NODE_LIST] = check_literal,      [NODE_NAME] = check_name,
      [NODE_UNARY] = check_unary,     [NODE_BINARY] = check_binary,     [NODE_COMMA] = check_comma,
      [NODE_CHOICE] = check_choice,   [NODE_ASSIGN] = check_assignment, [NODE_STEP] = check_assignment,
      [NODE_INDEX] = check_index,     [NODE_FIELD] = check_field,       [NODE_METHOD] = check_method,
      [NODE_CALL] = check_call,
  };
  descend(checker, node->at);
  Expr *expr = BY_KIND[node->kind](checker, node);
  expr = is_in_shader(checker) ? glsl_result(checker->c, expr) : expr;
  // A folded vector or matrix takes the memory of several expressions.
  if (expr->constant && expr->operands.count && expr->type->number != NUMBER_NONE)
    count_operations(checker, node->at, expr->type->size / expr->type->grain / 4);
  ascend(checker);
  return expr;
}
