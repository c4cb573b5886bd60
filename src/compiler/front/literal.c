#include "compiler/front/parser.h"

#include "base/numbers.h"
#include "base/text.h"
#include "os/maths.h"

#include <errno.h>
#include <stdlib.h>

#define DIGITS "0123456789"

static const char *const SUFFIXES[] = {
    [SUFFIX_NONE] = "", [SUFFIX_U] = "u", [SUFFIX_L] = "l",   [SUFFIX_UL] = "ul", [SUFFIX_S] = "s",
    [SUFFIX_US] = "us", [SUFFIX_F] = "f", [SUFFIX_LF] = "lf", [SUFFIX_HF] = "hf"};

static Suffix read_suffix(Parser *p, const Token *token, const char *text, bool is_real) {
  for (Suffix suffix = 0; suffix < COUNT_OF(SUFFIXES); suffix++) {
    if (!equals_in_any_case(text, SUFFIXES[suffix]))
      continue;
    if (suffix == SUFFIX_NONE || is_real == (suffix >= SUFFIX_F))
      return suffix;
    if (!is_real)
      fail(p->c, token->at, "a float has a point or an exponent: 1.0f", "'%s' is not a number", token->text);
  }
  fail(p->c, token->at, NULL, "'%s' is not a number", token->text);
}

// A compilation runs in the "C" locale, so the point is a point.
static Node *read_real(Parser *p, const Token *token) {
  Node *node = new_node(p, NODE_REAL, token->at);
  char *rest;
  node->real = read_double(token->text, &rest);
  node->suffix = read_suffix(p, token, rest, true);
  if (node->suffix == SUFFIX_F) // rounding the double would round twice
    node->real = strtof(token->text, NULL);
  return node;
}

static Node *read_integer(Parser *p, const Token *token) {
  Node *node = new_node(p, NODE_INTEGER, token->at);
  bool is_hexadecimal = starts_in_any_case(token->text, "0x"), is_padded = token->text[0] == '0';
  char *rest;
  errno = 0;
  node->integer = strtoull(token->text, &rest, is_hexadecimal ? 16 : is_padded ? 8 : 10);
  bool is_too_large = errno == ERANGE;
  node->is_pattern = is_padded && rest > token->text + 1;
  node->suffix = read_suffix(p, token, rest, false);
  if (is_too_large)
    fail(p->c, token->at, "the greatest is 2^64 - 1; a float has a point or an exponent",
         "the integer %s does not fit in 64 bits", token->text);
  return node;
}

static Node *read_number(Parser *p, const Token *token) {
  char after_digits = token->text[strspn(token->text, DIGITS)];
  bool is_real = after_digits == '.' || after_digits == 'e' || after_digits == 'E';
  return is_real ? read_real(p, token) : read_integer(p, token);
}

// Gives the end of what it wrote.
static char *unescape(Parser *p, const Token *token, char *to) {
  static const char LETTERS[] = "ntr\\\"'", MEANINGS[] = "\n\t\r\\\"'";
  for (const char *from = token->text + 1; *from != '"'; from++) {
    if (*from != '\\') {
      *to++ = *from;
      continue;
    }
    const char *letter = strchr(LETTERS, *++from);
    if (!letter)
      fail(p->c, token->at, NULL, "a string cannot have the escape \\%c", *from);
    *to++ = MEANINGS[letter - LETTERS];
  }
  return to;
}

// Strings side by side are one.
static Node *parse_strings(Parser *p) {
  Node *node = new_node(p, NODE_STRING, p->token->at);
  size_t size = 0;
  for (const Token *token = p->token; token->kind == TOKEN_STRING; token++)
    size += token->size;
  char *to = allocate(p->c, size);
  node->name = to;
  while (p->token->kind == TOKEN_STRING)
    to = unescape(p, advance(p), to);
  return node;
}

Node *parse_literal(Parser *p) {
  if (p->token->kind == TOKEN_NUMBER)
    return read_number(p, advance(p));
  if (p->token->kind == TOKEN_STRING)
    return parse_strings(p);
  if (!looks_at(p, "true") && !looks_at(p, "false"))
    return NULL;
  Node *node = new_node(p, NODE_BOOL, p->token->at);
  node->integer = token_is(advance(p), "true");
  return node;
}
