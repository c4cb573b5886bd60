// Macro definitions and their expansion, as in C.
#pragma once

#include "compiler/front/lex.h"

typedef struct Macro Macro;

// Tokens that are still to be read, and the macro that made them, if any.
typedef struct {
  TokenSpan rest;
  Macro *macro;
} Expansion;

typedef struct {
  Compilation *c;
  Table defined;
  LIST(Expansion) expansions; // the innermost last
  uint64_t produced;          // tokens, towards their limit
  uint32_t changes;           // to the definitions so far
} Macros;

// With the macros that every source has.
Macros macros_new(Compilation *c);

// `line` starts with the macro's name, and is kept.
void macros_define(Macros *macros, const Token *directive, TokenSpan line);

// `NAME body`, from outside the source.
void macros_define_text(Macros *macros, const char *name, const char *body);

void macros_undefine(Macros *macros, const Token *directive, TokenSpan line);

// Whether the name that `line` starts with is a macro's.
bool macros_has(Macros *macros, const Token *directive, TokenSpan line);

// Adds the expansion to `output`. The tokens of a macro's body take the position of its use. `condition` is
// the #if or #elif whose line this is, where `defined` works, or else NULL.
void macros_expand(Macros *macros, TokenSpan tokens, const Token *condition, TokenList *output);
