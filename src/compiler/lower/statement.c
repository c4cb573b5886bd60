// Statements.
#include "compiler/lower/lowering.h"

static void lower_statement(Lowering *l, const Stmt *stmt);

static void lower_inside(Lowering *l, Inst *owner, int block, const Stmt *stmt) {
  Builder outer = l->scope.b;
  l->scope.b = builder_inside(l->unit, owner, block);
  if (stmt)
    lower_statement(l, stmt);
  l->scope.b = outer;
}

// What a switch is left for. A driver nests all the later cases inside one that returns or continues, so
// those happen after the switch instead.
enum { EXIT_RETURN = 1, EXIT_CONTINUE };

static void lower_exit(Lowering *l, int exit, Inst *value) {
  Builder *b = &l->scope.b;
  Breakable *inner = l->scope.breakable;
  if (!inner || inner->inst->kind != OP_SWITCH) {
    if (inner && inner->step && exit == EXIT_CONTINUE)
      lower_value(l, inner->step);
    build(b, exit == EXIT_RETURN ? OP_RETURN : OP_CONTINUE, NULL, value != NULL, &value);
    return;
  }
  if (!inner->exit) {
    Builder before = builder_before(l->unit, inner->inst);
    inner->exit = build_temporary(&before, build_uint(b, 0));
  }
  if (value && !l->scope.result)
    l->scope.result = new_variable(l->unit, STORAGE_LOCAL, "result", value->type)->place;
  if (value)
    build_store(b, l->scope.result, value);
  *(exit == EXIT_RETURN ? &inner->returns : &inner->continues) = true;
  build_store(b, inner->exit, build_uint(b, exit));
  build(b, OP_BREAK, NULL, 0, NULL);
}

static void resume_exit(Lowering *l, const Breakable *left, int exit) {
  Builder outer = l->scope.b, *b = &l->scope.b;
  *b = build_if(&outer, build_with(&outer, OPERATOR_EQUAL, build_load(&outer, left->exit), exit));
  lower_exit(l, exit, exit == EXIT_RETURN && l->scope.result ? build_load(b, l->scope.result) : NULL);
  *b = outer;
}

// GLSL switches only on 32 bits, so a wider value becomes the number of its case.
static Inst *case_number(Lowering *l, const Stmt *stmt, Inst *value) {
  Builder *b = &l->scope.b;
  Inst *number = build_integer(b, TYPE_INT, -1);
  for (uint32_t i = 0; i < stmt->statements.count; i++) {
    const Stmt *label = stmt->statements.items[i];
    if (label->kind == STMT_CASE && label->value)
      number = build_select(b, build_binary(b, OPERATOR_EQUAL, value, lower_value(l, label->value)),
                            build_integer(b, TYPE_INT, i), number);
  }
  return number;
}

// A variable of one case can be used in the next, past its declaration.
static void declare_ahead(Lowering *l, const Stmt *stmt) {
  if (stmt->kind == STMT_DECLARE)
    declare_symbol(l, stmt->symbol, build_zero(&l->scope.b, stmt->symbol->type), true);
}

static void lower_switch(Lowering *l, const Stmt *stmt) {
  Inst *value = lower_value(l, stmt->value);
  bool is_wide = value->type->size == 8;
  value = is_wide ? case_number(l, stmt, value) : value;
  for (uint32_t i = 0; i < stmt->statements.count; i++)
    declare_ahead(l, stmt->statements.items[i]);
  Builder outer = l->scope.b, *b = &l->scope.b;
  Breakable own = {.outer = l->scope.breakable, .inst = build(b, OP_SWITCH, NULL, 1, &value)};
  l->scope.breakable = &own;
  Builder cases = builder_inside(l->unit, own.inst, 0);
  for (uint32_t i = 0; i < stmt->statements.count; i++) {
    const Stmt *inner = stmt->statements.items[i];
    if (inner->kind == STMT_CASE) {
      Inst *label = build(&cases, OP_CASE, NULL, 0, NULL);
      if (inner->value)
        label->constant = is_wide ? constant_integer(l->unit->c, TYPE_INT, i) : inner->value->constant;
      *b = builder_inside(l->unit, label, 0);
    } else if (inner->kind == STMT_DECLARE) {
      Inst *first = inner->value ? lower_value(l, inner->value) : build_zero(b, inner->symbol->type);
      build_store(b, symbol_binding(l, inner->symbol), first);
    } else {
      lower_statement(l, inner);
    }
  }
  l->scope.breakable = own.outer;
  *b = outer;
  if (own.returns)
    resume_exit(l, &own, EXIT_RETURN);
  if (own.continues)
    resume_exit(l, &own, EXIT_CONTINUE);
}

static bool has_continue(const Stmt *stmt) {
  if (!stmt || stmt->kind == STMT_LOOP)
    return false;
  for (uint32_t i = 0; i < stmt->statements.count; i++)
    if (has_continue(stmt->statements.items[i]))
      return true;
  return stmt->kind == STMT_CONTINUE || has_continue(stmt->body) || has_continue(stmt->otherwise);
}

// Each term of `a && b` is a test of its own.
static void lower_test(Lowering *l, const Expr *test) {
  if (test && test->kind == EXPR_BINARY && test->op == OPERATOR_AND && !test->constant) {
    lower_test(l, test->operands.items[0]);
    lower_test(l, test->operands.items[1]);
  } else if (test) {
    Inst *holds = lower_value(l, test);
    build(&l->scope.b, OP_WHILE, NULL, 1, &holds);
  }
}

// Cells that took different copies of a barrier or a subgroup operation would not meet there.
static bool can_repeat(const Expr *expr, int *operations_left) {
  for (uint32_t i = 0; !expr->constant && i < expr->operands.count; i++)
    if (--*operations_left < 0 || !can_repeat(expr->operands.items[i], operations_left))
      return false;
  return expr->kind != EXPR_CALL && expr->kind != EXPR_SYNCHRONIZE &&
         !(expr->builtin && expr->builtin->is_subgroup);
}

// What comes between two turns stands at the end of the body, and a short step before each `continue` too.
// Anything else that `continue` could skip stands at the start instead, for every turn but the first.
static void lower_loop(Lowering *l, const Stmt *stmt) {
  Builder outer = l->scope.b, *b = &l->scope.b;
  int most_repeated = 16;
  bool is_ahead = (stmt->tests_last || (stmt->step && !can_repeat(stmt->step, &most_repeated))) &&
                  has_continue(stmt->body);
  Inst *has_turned = is_ahead ? build_temporary(b, build_bool(b, false)) : NULL;
  Breakable own = {.outer = l->scope.breakable, .inst = build(b, OP_LOOP, NULL, 0, NULL)};
  own.step = is_ahead ? NULL : stmt->step;
  own.inst->control = stmt->control;
  l->scope.breakable = &own;
  Builder body = *b = builder_inside(l->unit, own.inst, 0);
  if (is_ahead) {
    *b = build_if(&body, build_load(&body, has_turned));
    Inst *goes_on = lower_value(l, stmt->tests_last ? stmt->value : stmt->step);
    if (stmt->tests_last) {
      Builder leaving = build_if(b, build_unary(b, OPERATOR_NOT, goes_on));
      build(&leaving, OP_BREAK, NULL, 0, NULL);
    }
    *b = body;
    build_store(b, has_turned, build_bool(b, true));
  }
  lower_test(l, stmt->tests_last ? NULL : stmt->value);
  lower_statement(l, stmt->body);
  if (own.step)
    lower_value(l, own.step);
  lower_test(l, stmt->tests_last && !is_ahead ? stmt->value : NULL);
  l->scope.breakable = own.outer;
  *b = outer;
}

static void lower_statement(Lowering *l, const Stmt *stmt) {
  Builder *b = &l->scope.b;
  bool has_value = stmt->value && stmt->kind != STMT_LOOP && stmt->kind != STMT_SWITCH;
  Inst *value = has_value ? lower_value(l, stmt->value) : NULL;
  b->at = stmt->at;
  switch (stmt->kind) {
  case STMT_BLOCK:
    for (uint32_t i = 0; i < stmt->statements.count; i++)
      lower_statement(l, stmt->statements.items[i]);
    break;
  case STMT_DECLARE: // an undefined value could pass a check as one number, and then index as another
    declare_symbol(l, stmt->symbol, value ? value : build_zero(b, stmt->symbol->type), !value);
    break;
  case STMT_IF: {
    Inst *branch = build(b, OP_IF, NULL, 1, &value);
    branch->control = stmt->control;
    lower_inside(l, branch, 0, stmt->body);
    lower_inside(l, branch, 1, stmt->otherwise);
    break;
  }
  case STMT_LOOP:
    lower_loop(l, stmt);
    break;
  case STMT_SWITCH:
    lower_switch(l, stmt);
    break;
  case STMT_BREAK:
    build(b, OP_BREAK, NULL, 0, NULL);
    break;
  case STMT_CONTINUE:
    lower_exit(l, EXIT_CONTINUE, NULL);
    break;
  case STMT_RETURN:
    lower_exit(l, EXIT_RETURN, l->scope.function->returns ? value : NULL);
    break;
  default:
    break;
  }
}

void lower_body(Lowering *l, const Stmt *body) {
  lower_statement(l, body);
}
