#include "compiler/front/parser.h"

#include "base/numbers.h"

static Node *parse_statement(Parser *p);

static Node *parse_condition(Parser *p) {
  expect_token(p, "(");
  Node *condition = parse_expression(p);
  expect_token(p, ")");
  return condition;
}

static Node *parse_optional_through(Parser *p, const char *closer) {
  Node *expression = looks_at(p, closer) ? NULL : parse_expression(p);
  expect_token(p, closer);
  return expression;
}

static Node *expression_statement(Parser *p, Position at, const Node *expression) {
  return add_child(p, new_node(p, NODE_EXPRESSION, at), expression);
}

// A declaration or an expression, through its semicolon. A prototype says nothing here, because every
// function is visible throughout the source.
static Node *parse_simple(Parser *p) {
  Position at = p->token->at;
  if (skip_precision(p))
    return expression_statement(p, at, NULL);
  if (!starts_declaration(p))
    return expression_statement(p, at, parse_optional_through(p, ";"));
  Node *declaration = parse_declaration(p);
  if (declaration->kind != NODE_FUNCTION)
    return declaration;
  if (looks_at(p, "{"))
    fail(p->c, declaration->at, "is a '}' missing above?", "a function cannot be defined inside another");
  expect_token(p, ";");
  return expression_statement(p, at, NULL);
}

static Node *block_of(Parser *p, const Node *statement) {
  return add_child(p, new_node(p, NODE_BLOCK, statement->at), statement);
}

// The statement under an `if` or a loop.
static Node *parse_body(Parser *p) {
  Node *body = nested(p, parse_statement);
  return body->kind == NODE_BLOCK ? body : block_of(p, body);
}

Node *parse_block(Parser *p) {
  Node *block = new_node(p, NODE_BLOCK, expect_token(p, "{")->at);
  while (!accept_token(p, "}")) {
    if (p->token->kind == TOKEN_END)
      fail_expecting(p, "'}'");
    add_child(p, block, looks_at(p, "{") ? nested(p, parse_block) : parse_statement(p));
  }
  return block;
}

static void finish_if(Parser *p, Node *node) {
  add_child(p, node, parse_condition(p));
  add_child(p, node, parse_body(p));
  add_child(p, node, accept_token(p, "else") ? parse_body(p) : NULL);
}

// A test that declares a variable moves into the body: { bool b = ...; if (!b) break; { ... } }
static Node *body_with_test(Parser *p, const Node *declaration, const Node *body) {
  const Node *variable = declaration->children.items[1];
  Node *name = new_node(p, NODE_NAME, variable->at), *fails = new_node(p, NODE_UNARY, variable->at);
  name->name = variable->name;
  fails->op = OPERATOR_NOT;
  fails->height = 1;
  Node *leave = add_child(p, new_node(p, NODE_IF, variable->at), add_child(p, fails, name));
  add_child(p, leave, block_of(p, new_node(p, NODE_BREAK, variable->at)));
  add_child(p, leave, NULL);
  return add_child(p, add_child(p, block_of(p, declaration), leave), body);
}

// From the test on. Only a `for` has a step, and may have no test.
static void finish_tested_loop(Parser *p, Node *loop, bool is_for) {
  const Node *declaration = starts_declaration(p) ? parse_tested_variable(p) : NULL;
  add_child(p, loop, declaration || (is_for && looks_at(p, ";")) ? NULL : parse_expression(p));
  expect_token(p, is_for ? ";" : ")");
  add_child(p, loop, is_for ? parse_optional_through(p, ")") : NULL);
  const Node *body = parse_body(p);
  add_child(p, loop, declaration ? body_with_test(p, declaration, body) : body);
}

static void finish_for(Parser *p, Node *loop) {
  expect_token(p, "(");
  finish_tested_loop(p, add_child(p, loop, parse_simple(p)), true);
}

static void finish_while(Parser *p, Node *loop) {
  expect_token(p, "(");
  finish_tested_loop(p, add_child(p, loop, NULL), false);
}

static void finish_do(Parser *p, Node *loop) {
  const Node *body = parse_body(p);
  expect_token(p, "while");
  loop->tests_last = true;
  add_child(p, loop, NULL);
  add_child(p, loop, parse_condition(p));
  add_child(p, loop, NULL);
  add_child(p, loop, body);
  expect_token(p, ";");
}

static void finish_switch(Parser *p, Node *node) {
  add_child(p, node, parse_condition(p));
  add_child(p, node, nested(p, parse_block));
}

static void finish_case(Parser *p, Node *node) {
  add_child(p, node, parse_expression(p));
  expect_token(p, ":");
}

static void finish_default(Parser *p, Node *node) {
  add_child(p, node, NULL);
  expect_token(p, ":");
}

static void finish_return(Parser *p, Node *node) {
  add_child(p, node, parse_optional_through(p, ";"));
}

static void finish_jump(Parser *p, Node *node) {
  (void)node;
  expect_token(p, ";");
}

static Node *parse_plain_statement(Parser *p) {
  static const struct {
    const char *keyword;
    NodeKind kind;
    void (*finish)(Parser *p, Node *node); // after the keyword
  } FORMS[] = {
      {"if", NODE_IF, finish_if},
      {"for", NODE_LOOP, finish_for},
      {"while", NODE_LOOP, finish_while},
      {"do", NODE_LOOP, finish_do},
      {"switch", NODE_SWITCH, finish_switch},
      {"case", NODE_CASE, finish_case},
      {"default", NODE_CASE, finish_default},
      {"return", NODE_RETURN, finish_return},
      {"break", NODE_BREAK, finish_jump},
      {"continue", NODE_CONTINUE, finish_jump},
  };
  for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
    if (looks_at(p, FORMS[i].keyword)) {
      Node *node = new_node(p, FORMS[i].kind, advance(p)->at);
      FORMS[i].finish(p, node);
      return node;
    }
  }
  return looks_at(p, "{") ? parse_block(p) : parse_simple(p);
}

// Those that only promise something about a loop are dropped.
static Control parse_attribute(Parser *p) {
  static const struct {
    const char *name;
    Control control;
  } ATTRIBUTES[] = {
      {"unroll", CONTROL_UNROLL},
      {"dont_unroll", CONTROL_DONT_UNROLL},
      {"loop", CONTROL_DONT_UNROLL},
      {"flatten", CONTROL_FLATTEN},
      {"dont_flatten", CONTROL_DONT_FLATTEN},
      {"branch", CONTROL_DONT_FLATTEN},
      {"dependency_infinite", CONTROL_ANY},
      {"dependency_length", CONTROL_ANY},
      {"min_iterations", CONTROL_ANY},
      {"max_iterations", CONTROL_ANY},
      {"iteration_multiple", CONTROL_ANY},
      {"peel_count", CONTROL_ANY},
      {"partial_count", CONTROL_ANY},
  };
  const Token *name = expect_name(p, "an attribute");
  if (looks_at(p, "("))
    parse_condition(p);
  for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
    if (token_is(name, ATTRIBUTES[i].name))
      return ATTRIBUTES[i].control;
  fail(p->c, name->at, NULL, "there is no attribute [[%s]]", name->text);
}

static Node *parse_statement(Parser *p) {
  Control control = CONTROL_ANY;
  while (accept_token(p, "[")) {
    expect_token(p, "[");
    do {
      Control asked = parse_attribute(p);
      control = asked == CONTROL_ANY ? control : asked;
    } while (accept_token(p, ","));
    expect_token(p, "]");
    expect_token(p, "]");
  }
  Node *statement = parse_plain_statement(p);
  statement->control = control;
  return statement;
}
