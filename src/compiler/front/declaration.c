// Qualifiers, types, structs, variables and the heads of functions.
#include "compiler/front/parser.h"

static const char *const PRECISIONS[] = {"highp", "mediump", "lowp", NULL};

// 0 for any other word.
static uint16_t qualifier_bit(const Token *token) {
  for (Role role = 0; role < ROLE_COUNT; role++)
    if (token_is(token, ROLE_INFO[role].name))
      return 1 << role;
  return token_is(token, "const")     ? QUALIFIER_CONST
         : token_is(token, "shared")  ? QUALIFIER_SHARED
         : token_is(token, "precise") ? QUALIFIER_PRECISE
                                      : 0;
}

// The qualifiers that only a shader has. -1 for any other word, and 0 for one that changes nothing here.
static int memory_bit(const Token *token) {
  static const char *const IGNORED[] = {"restrict", "writeonly", "invariant", "nonprivate", "layout", NULL};
  static const char *const COHERENT[] = {"coherent",          "devicecoherent",   "queuefamilycoherent",
                                         "workgroupcoherent", "subgroupcoherent", NULL};
  return token_is(token, "buffer")         ? QUALIFIER_BUFFER
         : token_is(token, "readonly")     ? QUALIFIER_READONLY
         : token_is(token, "volatile")     ? QUALIFIER_VOLATILE
         : token_is_among(token, COHERENT) ? QUALIFIER_COHERENT
         : token_is_among(token, IGNORED)  ? 0
                                           : -1;
}

static bool is_qualifier_keyword(const Token *token) {
  return (qualifier_bit(token) && !is_name(token)) || token_is_among(token, PRECISIONS);
}

// Whether a name, any number of [...] and another name start this far ahead.
static bool has_type_and_name(const Parser *p, size_t ahead) {
  if (!is_name(peek(p, ahead++)))
    return false;
  for (int open = 0; peek(p, ahead)->kind != TOKEN_END && (open || token_is(peek(p, ahead), "[")); ahead++)
    open += token_is(peek(p, ahead), "[") - token_is(peek(p, ahead), "]");
  return is_name(peek(p, ahead));
}

// `atomic` and `append` are qualifiers only where a declaration follows, and ordinary names elsewhere.
static bool looks_at_qualifier(const Parser *p) {
  const Token *next = peek(p, 1);
  if (p->is_shader)
    return is_qualifier_keyword(p->token) || memory_bit(p->token) >= 0;
  return is_qualifier_keyword(p->token) ||
         (qualifier_bit(p->token) && (is_qualifier_keyword(next) || has_type_and_name(p, 1) ||
                                      (is_name(next) && type_named(next->text))));
}

bool starts_declaration(const Parser *p) {
  return looks_at_qualifier(p) || looks_at(p, "struct") || looks_at(p, "void") || has_type_and_name(p, 0) ||
         (is_name(p->token) && token_is(peek(p, 1), ";") && type_named(p->token->text));
}

// Vulkan computes at full precision whatever the statement says.
bool skip_precision(Parser *p) {
  if (!looks_at(p, "precision") || !token_is_among(peek(p, 1), PRECISIONS))
    return false;
  p->token = peek(p, 2);
  expect_name(p, "a type");
  expect_token(p, ";");
  return true;
}

// After the word `layout`.
static void parse_layout(Parser *p, Node *layout) {
  expect_token(p, "(");
  do {
    if (p->token->kind != TOKEN_NAME)
      fail_expecting(p, "a layout's name");
    Node *item = named_node(p, NODE_NAME, advance(p));
    add_child(p, layout, accept_token(p, "=") ? add_child(p, item, nested(p, parse_assignment)) : item);
    check_limit(p->c, item->at, LIMIT_PARAMETERS, layout->children.count);
  } while (accept_token(p, ","));
  expect_token(p, ")");
}

Qualifiers parse_qualifiers(Parser *p) {
  uint16_t bits = 0;
  Node *layout = NULL;
  while (looks_at_qualifier(p)) {
    const Token *word = advance(p);
    bits |= memory_bit(word) > 0 ? memory_bit(word) : qualifier_bit(word);
    if (token_is(word, "layout"))
      parse_layout(p, layout = layout ? layout : new_node(p, NODE_LAYOUT, word->at));
  }
  static const char *const MEMORY[] = {"volatile", "coherent", "restrict", "readonly", "writeonly", NULL};
  if (token_is_among(p->token, MEMORY) && peek(p, 1)->kind == TOKEN_NAME)
    fail(p->c, p->token->at, "cells see each other's writes through barrier(), atomics and their orderings",
         "enki has no '%s'", p->token->text);
  return (Qualifiers){bits, layout};
}

// The commas of `[,]` or `[,,]`.
static uint8_t parse_axes(Parser *p) {
  uint8_t axes = 1;
  while (axes < 3 && accept_token(p, ","))
    axes++;
  if (!looks_at(p, "]"))
    fail(p->c, p->token->at, "its sides come with the vec", "a grid is written g[,] or g[,,]");
  return axes;
}

void parse_dimensions(Parser *p, Node *node) {
  NodeList inner = node->dimensions, found = {0};
  while (accept_token(p, "[")) {
    if (found.count == 0 && looks_at(p, ","))
      node->axes = parse_axes(p);
    const Node *size = looks_at(p, "]") ? NULL : nested(p, parse_assignment);
    PUSH(p->c, found, size);
    check_limit(p->c, expect_token(p, "]")->at, LIMIT_NESTING, found.count + inner.count);
  }
  if (found.count == 0)
    return;
  for (uint32_t i = 0; i < inner.count; i++)
    PUSH(p->c, found, inner.items[i]);
  node->dimensions = found;
}

static Node *unnamed_declarator(Parser *p, Qualifiers qualifiers, const Node *type) {
  Node *declarator = new_node(p, NODE_DECLARATOR, type->at);
  declarator->qualifiers = qualifiers.bits;
  declarator->layout = qualifiers.layout;
  declarator->dimensions = type->dimensions;
  declarator->axes = type->axes;
  // Each is work for every later pass, though it is written only once.
  p->inherited_dimensions += type->dimensions.count;
  check_limit(p->c, p->token->at, LIMIT_SOURCE_OPERATIONS, p->inherited_dimensions);
  return add_child(p, add_child(p, declarator, type), NULL);
}

static Node *parse_declarator(Parser *p, Qualifiers qualifiers, const Node *type) {
  Node *declarator = unnamed_declarator(p, qualifiers, type);
  declarator->at = p->token->at;
  declarator->name = expect_name(p, "a name")->text;
  parse_dimensions(p, declarator);
  return declarator;
}

// A type that defines no struct.
static Node *parse_type_name(Parser *p) {
  if (looks_at(p, "struct"))
    fail(p->c, p->token->at, "declare it first, by itself",
         "a struct cannot be declared inside another declaration");
  Node *type = named_node(p, NODE_TYPE, looks_at(p, "void") ? advance(p) : expect_name(p, "a type"));
  parse_dimensions(p, type);
  return add_child(p, type, NULL);
}

void parse_members(Parser *p, Node *owner, Qualifiers qualifiers) {
  const Node *type = parse_type_name(p);
  do
    add_child(p, owner, parse_declarator(p, qualifiers, type));
  while (accept_token(p, ","));
  expect_token(p, ";");
}

static void parse_fields(Parser *p, Node *definition) {
  for (; looks_at_qualifier(p); advance(p))
    if (!token_is_among(p->token, PRECISIONS))
      fail(p->c, p->token->at, NULL, "a struct's field cannot be '%s'", p->token->text);
  parse_members(p, definition, parse_qualifiers(p));
}

// After the word `struct`.
static Node *parse_struct(Parser *p) {
  Node *definition = new_node(p, NODE_STRUCT, p->token->at);
  definition->name = looks_at(p, "{") ? format(p->c, "unnamed_struct_%u", ++p->unnamed_structs)
                                      : expect_name(p, "the struct's name")->text;
  expect_token(p, "{");
  do
    parse_fields(p, definition);
  while (!accept_token(p, "}"));
  return definition;
}

static Node *parse_type(Parser *p) {
  if (!accept_token(p, "struct"))
    return parse_type_name(p);
  const Node *definition = nested(p, parse_struct);
  Node *type = new_node(p, NODE_TYPE, definition->at);
  type->name = definition->name;
  parse_dimensions(p, type);
  return add_child(p, type, definition);
}

static Node *parse_parameter(Parser *p) {
  Qualifiers qualifiers = parse_qualifiers(p);
  const Node *type = parse_type_name(p);
  bool is_unnamed = looks_at(p, ",") || looks_at(p, ")");
  return is_unnamed ? unnamed_declarator(p, qualifiers, type) : parse_declarator(p, qualifiers, type);
}

void parse_parameters(Parser *p, Node *function) {
  add_child(p, function, NULL);
  expect_token(p, "(");
  if (token_is(peek(p, 1), ")"))
    accept_token(p, "void");
  for (uint32_t count = 1; !accept_token(p, ")"); count++) {
    if (count > 1)
      expect_token(p, ",");
    const Node *parameter = parse_parameter(p);
    check_limit(p->c, parameter->at, LIMIT_PARAMETERS, count);
    add_child(p, function, parameter);
  }
}

static Node *parse_function_head(Parser *p, Qualifiers qualifiers, Node *type) {
  Node *function = named_node(p, NODE_FUNCTION, expect_name(p, "the function's name"));
  function->qualifiers = qualifiers.bits;
  parse_parameters(p, add_child(p, function, type));
  parse_dimensions(p, type);
  return function;
}

static void add_variable(Parser *p, Node *declaration, Qualifiers qualifiers) {
  Node *variable = parse_declarator(p, qualifiers, declaration->children.items[0]);
  if (accept_token(p, "="))
    variable->children.items[1] = parse_initializer(p);
  add_child(p, declaration, variable);
}

static Node *declaration_of(Parser *p, const Node *type) {
  return add_child(p, new_node(p, NODE_DECLARATION, type->at), type);
}

Node *parse_declaration(Parser *p) {
  return parse_qualified(p, parse_qualifiers(p));
}

Node *parse_qualified(Parser *p, Qualifiers qualifiers) {
  Node *type = parse_type(p);
  bool defines_struct = type->children.items[0] != NULL;
  if (!defines_struct && token_is(peek(p, 1), "("))
    return parse_function_head(p, qualifiers, type);
  if (qualifiers.bits == QUALIFIER_PRECISE && looks_at(p, ";") && !defines_struct && !type_named(type->name))
    fail(p->c, type->at, format(p->c, "write it in the declaration: precise float %s", type->name),
         "a variable cannot be made precise later");
  Node *declaration = declaration_of(p, type);
  if (!looks_at(p, ";")) {
    do
      add_variable(p, declaration, qualifiers);
    while (accept_token(p, ","));
  }
  expect_token(p, ";");
  return declaration;
}

Node *parse_tested_variable(Parser *p) {
  Qualifiers qualifiers = parse_qualifiers(p);
  Node *declaration = declaration_of(p, parse_type_name(p));
  add_variable(p, declaration, qualifiers);
  if (!declaration->children.items[1]->children.items[1])
    fail_expecting(p, "'='");
  return declaration;
}
