#include "compiler/front/lex.h"

#include "base/numbers.h"
#include "base/utf8.h"

// A scanner is a Position that never rests on a line continuation, so a copy of one can look ahead.
typedef Position Scanner;

enum { NO_BYTE = -1 };

// The longest first.
static const char *const SYMBOLS[] = {
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=",
    "/=",  "%=",  "&=", "|=", "^=", "##", "(",  ")",  ",",  ";",  ".",  "=",  "[",  "]",  "{",  "}",
    "+",   "-",   "*",  "/",  "%",  "<",  ">",  "!",  "~",  "&",  "|",  "^",  "?",  ":",  "#"};

static int byte_at(const Scanner *s) {
  return s->offset < s->file->size ? (unsigned char)s->file->text[s->offset] : NO_BYTE;
}

// Blanks may follow the backslash, as editors leave them there unseen.
static void skip_continuations(Scanner *s) {
  while (byte_at(s) == '\\') {
    const char *after = s->file->text + s->offset + 1;
    while (*after == ' ' || *after == '\t')
      after++;
    if (*after != '\n')
      return;
    s->offset = after + 1 - s->file->text;
    s->line++;
  }
}

static void step(Scanner *s) {
  if (byte_at(s) == NO_BYTE)
    return;
  s->line += byte_at(s) == '\n';
  s->offset++;
  skip_continuations(s);
}

static int byte_after(Scanner s) {
  step(&s);
  return byte_at(&s);
}

static bool take(Scanner *s, const char *text) {
  Scanner ahead = *s;
  for (; *text; text++, step(&ahead))
    if (byte_at(&ahead) != *text)
      return false;
  *s = ahead;
  return true;
}

static bool is_digit(int byte) {
  return byte >= '0' && byte <= '9';
}

static bool is_in_word(int byte) {
  return is_digit(byte) || byte == '_' || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static void skip_while(Scanner *s, bool (*holds)(int byte)) {
  while (holds(byte_at(s)))
    step(s);
}

// Only a backslash at the very end of a line continues this comment.
static void skip_line_comment(Scanner *s) {
  for (; byte_at(s) != NO_BYTE; s->offset++) {
    if (byte_at(s) == '\n' && s->file->text[s->offset - 1] != '\\')
      return;
    s->line += byte_at(s) == '\n';
  }
}

// Stays at a comment that is not closed.
static bool take_block_comment(Scanner *s) {
  Scanner ahead = *s;
  if (!take(&ahead, "/*"))
    return false;
  for (; !take(&ahead, "*/"); step(&ahead))
    if (byte_at(&ahead) == NO_BYTE)
      return false;
  *s = ahead;
  return true;
}

static void skip_space(Scanner *s, Token *next) {
  for (;; next->is_spaced = true) {
    int byte = byte_at(s);
    if (byte == ' ' || (byte >= '\t' && byte <= '\r')) {
      next->starts_line |= byte == '\n';
      step(s);
    } else if (byte == '/' && byte_after(*s) == '/') {
      skip_line_comment(s);
    } else if (byte != '/' || !take_block_comment(s)) {
      return;
    }
  }
}

// A dot after the fraction or the suffix is not the number's, as in `1.0.xxx`.
static void scan_number(Scanner *s) {
  skip_while(s, is_digit);
  if (take(s, "."))
    skip_while(s, is_digit);
  if ((take(s, "e") || take(s, "E")) && !take(s, "+"))
    take(s, "-");
  skip_while(s, is_in_word);
}

static TokenKind scan_string(Scanner *s) {
  while (!take(s, "\"")) {
    take(s, "\\");
    if (byte_at(s) == '\n' || byte_at(s) == NO_BYTE)
      return TOKEN_BAD;
    step(s);
  }
  return TOKEN_STRING;
}

// Sets the text too where that is a constant.
static TokenKind scan(Scanner *s, const char **text) {
  int byte = byte_at(s);
  if (is_digit(byte) || (byte == '.' && is_digit(byte_after(*s)))) {
    scan_number(s);
    return TOKEN_NUMBER;
  }
  if (is_in_word(byte)) {
    skip_while(s, is_in_word);
    return TOKEN_NAME;
  }
  if (take(s, "\""))
    return scan_string(s);
  if (take(s, "/*")) {
    s->offset = s->file->size;
    *text = "/*";
    return TOKEN_BAD;
  }
  for (size_t i = 0; i < COUNT_OF(SYMBOLS); i++) {
    if (SYMBOLS[i][0] == byte && take(s, SYMBOLS[i])) {
      *text = SYMBOLS[i];
      return TOKEN_SYMBOL;
    }
  }
  uint32_t code;
  for (size_t size = larger(utf8_decode(s->file->text + s->offset, &code), 1); size > 0; size--)
    step(s);
  return TOKEN_BAD;
}

// A zero byte in a string becomes a space.
static const char *spelling(Compilation *c, Scanner from, uint32_t end) {
  char *text = allocate(c, end - from.offset + 1);
  for (char *to = text; from.offset < end; step(&from), to++)
    *to = (char)(byte_at(&from) == 0 && to > text ? ' ' : byte_at(&from));
  return text;
}

TokenList lex(Compilation *c, const SourceFile *file) {
  TokenList tokens = {0};
  Scanner s = {file, 1, 0};
  Token end = {.text = "", .at = s, .kind = TOKEN_END, .starts_line = true};
  for (skip_continuations(&s);;) {
    Token token = {.starts_line = tokens.count == 0};
    skip_space(&s, &token);
    if (byte_at(&s) == NO_BYTE)
      break;
    token.at = s;
    token.kind = scan(&s, &token.text);
    if (!token.text)
      token.text = spelling(c, token.at, s.offset);
    token.size = strlen(token.text);
    PUSH(c, tokens, token);
  }
  if (tokens.count)
    end.at = position_after(&tokens.items[tokens.count - 1]);
  PUSH(c, tokens, end);
  return tokens;
}

bool token_is_among(const Token *token, const char *const *words) {
  while (*words && !token_is(token, *words))
    words++;
  return *words != NULL;
}

Position position_after(const Token *token) {
  Position at = token->at;
  if (strncmp(at.file->text + at.offset, token->text, token->size) == 0)
    at.offset += token->size;
  return at;
}

Token number_token(Compilation *c, Position at, uint32_t value) {
  const char *text = format(c, "%u", value);
  return (Token){.text = text, .at = at, .size = strlen(text), .kind = TOKEN_NUMBER};
}

void check_token_length(Compilation *c, const Token *token) {
  if (token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER)
    check_limit(c, token->at, LIMIT_NAME_LENGTH, token->size);
}
