// Text to tokens.
#pragma once

#include "compiler/compilation.h"

typedef enum {
  TOKEN_END,
  TOKEN_NAME,
  TOKEN_NUMBER, // it may yet prove not to be one
  TOKEN_STRING, // with its quotes and its escapes
  TOKEN_SYMBOL,
  TOKEN_BAD, // an error only if it is compiled
} TokenKind;

typedef struct {
  const char *text; // with no line continuations, and a zero after it
  Position at;
  uint32_t size;
  uint8_t kind;
  bool starts_line;
  bool is_spaced; // white space or a comment comes before it
  bool is_frozen; // a macro's name that was met inside its own expansion
} Token;

typedef LIST(Token) TokenList;

typedef struct {
  const Token *first, *end;
} TokenSpan;

// Never fails for what the text holds. The last token is a TOKEN_END.
TokenList lex(Compilation *c, const SourceFile *file);

// All but the TOKEN_END.
static inline TokenSpan tokens_before_end(TokenList tokens) {
  return (TokenSpan){tokens.items, tokens.items + tokens.count - 1};
}

static inline bool token_is(const Token *token, const char *text) {
  return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

// `words` ends with NULL.
bool token_is_among(const Token *token, const char *const *words);

// Just past the token, if it is spelled out where it stands, and otherwise its own position.
Position position_after(const Token *token);

Token number_token(Compilation *c, Position at, uint32_t value);

// Of a name or a number.
void check_token_length(Compilation *c, const Token *token);
