// Expressions, by precedence climbing.
#include "compiler/front/parser.h"

#include "base/numbers.h"

static uint16_t tallest(NodeList nodes) {
  uint16_t height = 0;
  for (uint32_t i = 0; i < nodes.count; i++)
    height = larger(height, nodes.items[i] ? nodes.items[i]->height : 0);
  return height;
}

// Notes the height of a finished node, which every later pass recurses through.
static Node *measured(Parser *p, Node *node) {
  node->height = larger(tallest(node->children), tallest(node->dimensions)) + 1;
  check_limit(p->c, node->at, LIMIT_CHAIN_LENGTH, node->height);
  return node;
}

// Passes the operator's token, and starts its node. `first` is NULL for a prefix.
static Node *operation(Parser *p, NodeKind kind, Operator op, const Node *first) {
  Node *node = new_node(p, kind, advance(p)->at);
  node->op = op;
  return first ? add_child(p, node, first) : node;
}

static Node *finished_with(Parser *p, Node *node, const Node *last) {
  return measured(p, add_child(p, node, last));
}

// The one from `first` to `last` that the first `size` bytes of the token spell, if any.
static Operator find_operator(const Token *token, size_t size, Operator first, Operator last) {
  for (Operator op = first; op <= last && token->kind == TOKEN_SYMBOL; op++) {
    const char *symbol = OPERATOR_INFO[op].symbol;
    if (symbol[0] == token->text[0] && strncmp(symbol, token->text, size) == 0 && symbol[size] == '\0')
      return op;
  }
  return OPERATOR_NONE;
}

static Operator step_operator(const Parser *p) {
  return looks_at(p, "++") ? OPERATOR_ADD : looks_at(p, "--") ? OPERATOR_SUBTRACT : OPERATOR_NONE;
}

static Node *parse_primary(Parser *p) {
  Node *node = parse_literal(p);
  if (node)
    return node;
  if (!accept_token(p, "("))
    return named_node(p, NODE_NAME, expect_name(p, "a value"));
  node = nested(p, parse_expression);
  expect_token(p, ")");
  return node;
}

// From the opening parenthesis through the closing one.
static Node *parse_arguments(Parser *p, Node *call) {
  advance(p);
  if (token_is(peek(p, 1), ")"))
    accept_token(p, "void");
  if (!looks_at(p, ")")) {
    do
      add_child(p, call, nested(p, parse_assignment));
    while (accept_token(p, ","));
  }
  expect_token(p, ")");
  return measured(p, call);
}

// The start of an array's constructor, such as `float[3]`, has been parsed as indexing.
static Node *call_of(Parser *p, const Node *callee) {
  if (callee->kind == NODE_INDEX) {
    Node *call = call_of(p, callee->children.items[0]);
    PUSH(p->c, call->dimensions, callee->children.items[1]);
    return call;
  }
  if (callee->kind != NODE_NAME)
    fail(p->c, p->token->at, NULL, "only a function or a type can be called");
  Node *call = new_node(p, NODE_CALL, callee->at);
  call->name = callee->name;
  return call;
}

static Node *parse_index(Parser *p, const Node *base) {
  Node *node = operation(p, NODE_INDEX, OPERATOR_NONE, base);
  finished_with(p, node, looks_at(p, "]") ? NULL : nested(p, parse_expression));
  expect_token(p, "]");
  return node;
}

// After the dot.
static Node *parse_member(Parser *p, const Node *base) {
  const Token *name = expect_name(p, "a field's name");
  if (looks_at(p, "("))
    return parse_arguments(p, add_child(p, named_node(p, NODE_METHOD, name), base));
  return finished_with(p, named_node(p, NODE_FIELD, name), base);
}

static Node *parse_postfix(Parser *p) {
  for (Node *node = parse_primary(p);;) {
    if (looks_at(p, "[")) {
      node = parse_index(p, node);
    } else if (looks_at(p, "(")) {
      node = parse_arguments(p, call_of(p, node));
    } else if (accept_token(p, ".")) {
      node = parse_member(p, node);
    } else if (step_operator(p)) {
      node = measured(p, operation(p, NODE_STEP, step_operator(p), node));
      node->is_postfix = true;
    } else {
      return node;
    }
  }
}

static Node *parse_unary(Parser *p) {
  Operator step = step_operator(p);
  Operator op = step ? step : find_operator(p->token, p->token->size, OPERATOR_PLUS, OPERATOR_COMPLEMENT);
  if (!op)
    return parse_postfix(p);
  Node *node = operation(p, step ? NODE_STEP : NODE_UNARY, op, NULL);
  return finished_with(p, node, nested(p, parse_unary));
}

static Node *parse_binary(Parser *p, int weakest) {
  for (Node *node = parse_unary(p);;) {
    Operator op = find_operator(p->token, p->token->size, OPERATOR_ADD, OPERATOR_XOR);
    if (OPERATOR_INFO[op].precedence < weakest)
      return node;
    node = operation(p, NODE_BINARY, op, node);
    finished_with(p, node, parse_binary(p, OPERATOR_INFO[op].precedence + 1));
  }
}

// Of an assignment such as `+=`.
static Operator compound_operator(const Token *token) {
  if (token->size < 2 || token->text[token->size - 1] != '=')
    return OPERATOR_NONE;
  return find_operator(token, token->size - 1, OPERATOR_ADD, OPERATOR_BIT_XOR);
}

Node *parse_assignment(Parser *p) {
  Node *node = parse_binary(p, 1);
  Operator compound = compound_operator(p->token);
  if (compound || looks_at(p, "=")) {
    node = operation(p, NODE_ASSIGN, compound, node);
  } else if (looks_at(p, "?")) {
    node = operation(p, NODE_CHOICE, OPERATOR_NONE, node);
    add_child(p, node, nested(p, parse_expression));
    expect_token(p, ":");
  } else {
    return node;
  }
  return finished_with(p, node, nested(p, parse_assignment));
}

Node *parse_expression(Parser *p) {
  Node *node = parse_assignment(p);
  while (looks_at(p, ",")) {
    node = operation(p, NODE_COMMA, OPERATOR_NONE, node);
    finished_with(p, node, parse_assignment(p));
  }
  return node;
}

Node *parse_initializer(Parser *p) {
  if (!looks_at(p, "{"))
    return parse_assignment(p);
  Node *list = new_node(p, NODE_LIST, advance(p)->at);
  while (!looks_at(p, "}")) {
    add_child(p, list, nested(p, parse_initializer));
    if (!accept_token(p, ","))
      break;
  }
  expect_token(p, "}");
  return measured(p, list);
}
