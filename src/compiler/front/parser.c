#include "compiler/front/parser.h"

#include "base/utf8.h"
#include "compiler/front/habits.h"

Parser parser_new(Compilation *c, TokenList tokens) {
  return (Parser){.c = c, .token = tokens.items, .first = tokens.items, .end = tokens_before_end(tokens).end};
}

const Token *advance(Parser *p) {
  const Token *passed = p->token;
  p->token = peek(p, 1);
  return passed;
}

const Token *accept_token(Parser *p, const char *text) {
  return looks_at(p, text) ? advance(p) : NULL;
}

static _Noreturn void refuse_bad_token(Compilation *c, const Token *token) {
  if (token->text[0] == '"' || token_is(token, "/*"))
    fail(c, token->at, NULL, "this %s is not closed", token->text[0] == '"' ? "string" : "comment");
  uint32_t code;
  const char *what;
  if (!utf8_decode(token->text, &code))
    what = format(c, "byte 0x%02X", (unsigned char)token->text[0]);
  else if (code <= ' ' || code == 0x7f)
    what = format(c, "character U+%04X", code);
  else
    what = format(c, "character '%s' U+%04X", token->text, code);
  fail(c, token->at, NULL, "the %s can stand only in a comment or a string", what);
}

static _Noreturn void fail_expecting_at(Parser *p, const char *wanted, Position at) {
  const Token *found = p->token;
  if (found->kind == TOKEN_BAD)
    refuse_bad_token(p->c, found);
  if (found->kind == TOKEN_END && p->is_in_directive)
    fail(p->c, found->at, NULL, "expected %s, but the line ends here", wanted);
  if (found->kind == TOKEN_END && found->at.file->is_placeless)
    fail(p->c, found->at, NULL, "expected %s, but the expression ends", wanted);
  if (found->kind == TOKEN_END)
    fail(p->c, found->at, "a[b[i]] ends a [[ ]] string early, so quote kernels with [=[ ]=]",
         "expected %s, but the source ends here", wanted);
  fail(p->c, at, habit_hint(p->c, found->at), "expected %s, but found '%.40s'", wanted, found->text);
}

void fail_expecting(Parser *p, const char *wanted) {
  fail_expecting_at(p, wanted, p->token->at);
}

const Token *expect_token(Parser *p, const char *text) {
  if (looks_at(p, text))
    return advance(p);
  // A semicolon is missing where the statement ends, which may be on the line before.
  bool ends_statement = text[0] == ';' && p->token > p->first;
  fail_expecting_at(p, format(p->c, "'%s'", text),
                    ends_statement ? position_after(p->token - 1) : p->token->at);
}

bool is_name(const Token *token) {
  static const char *const KEYWORDS[] = {
      "if",       "else",   "for",    "while",   "do",    "switch",  "case",  "default", "break",
      "continue", "return", "struct", "const",   "in",    "out",     "inout", "uniform", "shared",
      "void",     "true",   "false",  "precise", "highp", "mediump", "lowp",  NULL};
  return token->kind == TOKEN_NAME && !token_is_among(token, KEYWORDS);
}

const Token *expect_name(Parser *p, const char *wanted) {
  if (!is_name(p->token))
    fail_expecting(p, wanted);
  return advance(p);
}

Node *nested(Parser *p, Node *(*parse)(Parser *p)) {
  check_limit(p->c, p->token->at, LIMIT_NESTING, ++p->depth);
  Node *node = parse(p);
  p->depth--;
  return node;
}

Node *new_node(Parser *p, NodeKind kind, Position at) {
  Node *node = NEW(p->c, Node);
  node->kind = kind;
  node->at = at;
  return node;
}

Node *named_node(Parser *p, NodeKind kind, const Token *name) {
  Node *node = new_node(p, kind, name->at);
  node->name = name->text;
  return node;
}

Node *add_child(Parser *p, Node *parent, const Node *child) {
  PUSH(p->c, parent->children, child);
  return parent;
}
