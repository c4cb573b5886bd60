// What the parser's files share. Each calls only those that come before it here.
#pragma once

#include "compiler/front/lex.h"
#include "compiler/front/syntax.h"

typedef struct {
  Compilation *c;
  const Token *token; // the next one
  const Token *first, *end;
  uint32_t depth;
  uint32_t unnamed_structs;
  uint64_t inherited_dimensions; // that declarators have taken from their types
  bool is_in_directive, is_shader;
} Parser;

// parser.c

// The last token is a TOKEN_END, which the parser never passes.
Parser parser_new(Compilation *c, TokenList tokens);

static inline const Token *peek(const Parser *p, size_t ahead) {
  return ahead < (size_t)(p->end - p->token) ? p->token + ahead : p->end;
}

static inline bool looks_at(const Parser *p, const char *text) {
  return token_is(p->token, text);
}

// These give the token that they pass, and `accept_token` gives NULL if it passes none.
const Token *advance(Parser *p);
const Token *accept_token(Parser *p, const char *text);
const Token *expect_token(Parser *p, const char *text);
const Token *expect_name(Parser *p, const char *wanted);

// Not a keyword. The names of types are names.
bool is_name(const Token *token);

_Noreturn void fail_expecting(Parser *p, const char *wanted);

// Calls `parse` one level deeper.
Node *nested(Parser *p, Node *(*parse)(Parser *p));

Node *new_node(Parser *p, NodeKind kind, Position at);
Node *named_node(Parser *p, NodeKind kind, const Token *name);

// Gives the parent. The child may be NULL.
Node *add_child(Parser *p, Node *parent, const Node *child);

// literal.c

// NULL if the next token starts no literal.
Node *parse_literal(Parser *p);

// expression.c

Node *parse_expression(Parser *p);
// An expression with no comma operator.
Node *parse_assignment(Parser *p);
// That, or a list in braces.
Node *parse_initializer(Parser *p);

// declaration.c

typedef struct {
  uint16_t bits;
  const Node *layout; // or NULL
} Qualifiers;

bool starts_declaration(const Parser *p);
Qualifiers parse_qualifiers(Parser *p);

// Puts them in front of those that the node has.
void parse_dimensions(Parser *p, Node *node);

// Adds the declarators of one line of a struct or a block, from its type through its semicolon.
void parse_members(Parser *p, Node *owner, Qualifiers qualifiers);

// Passes a statement such as `precision highp float;`, if one is next.
bool skip_precision(Parser *p);

// A NODE_DECLARATION through its semicolon, or a NODE_FUNCTION up to its block or its semicolon.
Node *parse_declaration(Parser *p);
// The same, after its qualifiers.
Node *parse_qualified(Parser *p, Qualifiers qualifiers);

// A NODE_DECLARATION of one variable with a value, as in the test of a loop.
Node *parse_tested_variable(Parser *p);

// Adds a NULL for the block, and then the declarators that are between the parentheses.
void parse_parameters(Parser *p, Node *function);

// statement.c

Node *parse_block(Parser *p);

// shader.c

const Syntax *parse_shader(Compilation *c, TokenList tokens);
