#include "compiler/check/internal.h"

static void add_statement(Checker *checker, Stmt *block, const Node *node);

static Stmt *new_stmt(Compilation *c, StmtKind kind, const Node *node) {
  Stmt *stmt = NEW(c, Stmt);
  *stmt = (Stmt){.kind = kind, .at = node->at, .control = kind == STMT_BLOCK ? CONTROL_ANY : node->control};
  return stmt;
}

const Stmt *check_statements(Checker *checker, const Node *block) {
  Stmt *made = new_stmt(checker->c, STMT_BLOCK, block);
  for (uint32_t i = 0; i < block->children.count; i++)
    add_statement(checker, made, block->children.items[i]);
  return made;
}

static const Stmt *check_block(Checker *checker, const Node *block) {
  if (!block)
    return NULL;
  uint32_t outer = open_scope(checker);
  const Stmt *made = check_statements(checker, block);
  close_scope(checker, outer);
  return made;
}

static const Expr *check_condition(Checker *checker, const Node *node) {
  return node ? as_condition(checker->c, check_expression(checker, node)) : NULL;
}

static const Expr *check_step(Checker *checker, const Node *node) {
  return node ? check_effect(checker, node) : NULL;
}

// Shared variables and folded constants leave no statement.
static void add_declarations(Checker *checker, Stmt *block, const Node *node) {
  const Node *defined = child(child(node, 0), 0);
  if (defined)
    declare_name(checker, defined, (External){.type = check_struct(checker, defined)});
  for (uint32_t i = 1; i < node->children.count; i++) {
    const Node *declarator = child(node, i);
    Symbol *symbol = check_variable(checker, declarator, SYMBOL_LOCAL);
    declare_name(checker, declarator, (External){.variable = symbol});
    if (symbol->kind == SYMBOL_SHARED || symbol->constant)
      continue;
    Stmt *made = new_stmt(checker->c, STMT_DECLARE, declarator);
    made->symbol = symbol;
    made->value = symbol->initializer;
    symbol->initializer = NULL;
    checker->frame.routine->is_precise |= symbol->is_precise;
    PUSH(checker->c, block->statements, made);
  }
}

static const Stmt *check_evaluation(Checker *checker, const Node *node) {
  if (!child(node, 0))
    return NULL;
  Stmt *made = new_stmt(checker->c, STMT_EVALUATE, node);
  made->value = check_effect(checker, child(node, 0));
  return made;
}

static const Stmt *check_if(Checker *checker, const Node *node) {
  const Expr *condition = as_condition(checker->c, check_expression(checker, child(node, 0)));
  if (prunes(checker, condition))
    return check_block(checker, child(node, condition->constant->number.integer ? 1 : 2));
  Stmt *made = new_stmt(checker->c, STMT_IF, node);
  made->value = condition;
  made->body = check_block(checker, child(node, 1));
  made->otherwise = check_block(checker, child(node, 2));
  return made;
}

static const Stmt *check_loop(Checker *checker, const Node *node) {
  Stmt *block = new_stmt(checker->c, STMT_BLOCK, node), *loop = new_stmt(checker->c, STMT_LOOP, node);
  uint32_t outer = open_scope(checker);
  if (child(node, 0))
    add_statement(checker, block, child(node, 0));
  loop->tests_last = node->tests_last;
  loop->value = check_condition(checker, child(node, 1));
  loop->step = check_step(checker, child(node, 2));
  bool was_in_loop = checker->frame.in_loop;
  checker->frame.in_loop = true;
  loop->body = check_block(checker, child(node, 3));
  checker->frame.in_loop = was_in_loop;
  close_scope(checker, outer);
  PUSH(checker->c, block->statements, loop);
  return block;
}

static const Expr *check_label(Checker *checker, const Node *node, const Type *type) {
  Compilation *c = checker->c;
  Expr *label = check_value(checker, node);
  refuse_zero_division(c, label);
  if (!label->constant || !type_is_integer(label->type))
    fail(c, node->at, NULL, "a case must be a constant integer");
  // GLSL compares an int with a uint by their bits.
  bool suits = label->looseness != LOOSE_INTEGER &&
               (label->type->size <= type->size || type_holds(type, constant_exact(label->constant)));
  return suits ? with_scalar(c, label, type) : convert_implicitly(c, label, type, " for this switch");
}

static Stmt *check_case(Checker *checker, const Node *node, const Type *type, Table *seen) {
  Compilation *c = checker->c;
  count_operations(checker, node->at, 1);
  Stmt *made = new_stmt(c, STMT_CASE, node);
  made->value = child(node, 0) ? check_label(checker, child(node, 0), type) : NULL;
  const int64_t key[] = {!made->value, made->value ? made->value->constant->number.integer : 0};
  void **slot = slot_of(c, seen, key, sizeof key);
  if (*slot)
    fail(c, node->at, NULL, "this switch already has %s", made->value ? "a case of this value" : "a default");
  return *slot = made;
}

static const Stmt *check_switch(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  Expr *value = check_value(checker, child(node, 0));
  if (!type_is_integer(value->type))
    fail(c, value->at, value->type->shape == SHAPE_SCALAR ? "a conversion is written int(x)" : NULL,
         "a switch takes an integer, not %s", value->type->name);
  Stmt *made = new_stmt(c, STMT_SWITCH, node);
  made->value = with_scalar(c, value, promoted(value->type));
  const NodeList *body = &child(node, 1)->children;
  if (body->count && body->items[0]->kind != NODE_CASE)
    fail(c, body->items[0]->at, NULL, "a switch starts with a case or a default");

  uint32_t outer = open_scope(checker);
  bool was_in_switch = checker->frame.in_switch;
  checker->frame.in_switch = true;
  Table seen = {0};
  for (uint32_t i = 0; i < body->count; i++) {
    if (body->items[i]->kind == NODE_CASE) {
      const Stmt *label = check_case(checker, body->items[i], made->value->type, &seen);
      PUSH(c, made->statements, label);
    } else {
      add_statement(checker, made, body->items[i]);
    }
  }
  checker->frame.in_switch = was_in_switch;
  close_scope(checker, outer);
  return made;
}

static const Stmt *check_jump(Checker *checker, const Node *node) {
  if (node->kind == NODE_CASE)
    fail(checker->c, node->at, NULL, "a case or a default can stand only directly in a switch");
  if (node->kind == NODE_BREAK && !checker->frame.in_loop && !checker->frame.in_switch)
    fail(checker->c, node->at, "`return` ends this cell or function",
         "break can stand only in a loop or a switch");
  if (node->kind == NODE_CONTINUE && !checker->frame.in_loop)
    fail(checker->c, node->at, "`return` ends this cell or function", "continue can stand only in a loop");
  return new_stmt(checker->c, node->kind == NODE_BREAK ? STMT_BREAK : STMT_CONTINUE, node);
}

static const Stmt *check_return(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  const Routine *routine = checker->frame.routine;
  Stmt *made = new_stmt(c, STMT_RETURN, node);
  if (child(node, 0) && !routine->returns)
    fail(c, node->at, "give results through an `out` parameter", "'%s' is void, and cannot return a value",
         routine->name);
  if (!child(node, 0) && routine->returns)
    fail(c, node->at, NULL, "'%s' must return a value of type %s", routine->name, routine->returns->name);
  if (routine->returns)
    made->value = convert_implicitly(c, check_value(checker, child(node, 0)), routine->returns,
                                     " for the return value");
  checker->frame.returns_value = true;
  return made;
}

static void add_statement(Checker *checker, Stmt *block, const Node *node) {
  // Each gives NULL if nothing is left of the statement.
  static const Stmt *(*const BY_KIND[])(Checker *, const Node *) = {
      [NODE_BLOCK] = check_block, [NODE_EXPRESSION] = check_evaluation, [NODE_IF] = check_if,
      [NODE_LOOP] = check_loop,   [NODE_SWITCH] = check_switch,         [NODE_CASE] = check_jump,
      [NODE_BREAK] = check_jump,  [NODE_CONTINUE] = check_jump,         [NODE_RETURN] = check_return,
  };
  descend(checker, node->at);
  if (node->kind == NODE_DECLARATION) {
    add_declarations(checker, block, node);
  } else {
    const Stmt *made = BY_KIND[node->kind](checker, node);
    if (made)
      PUSH(checker->c, block->statements, made);
  }
  ascend(checker);
}
