// A file as its directives and the runs of text between them. The branches of a conditional are linked, so
// skipping one takes no time however often the file is included.
#pragma once

#include "compiler/front/lex.h"

typedef enum {
  SECTION_TEXT,
  SECTION_DIRECTIVE, // any but those below
  SECTION_IF,        // #ifdef and #ifndef too
  SECTION_ELIF,
  SECTION_ELSE,
  SECTION_ENDIF,
} SectionKind;

typedef struct {
  SectionKind kind;
  const Token *directive; // its name; NULL for text
  TokenSpan tokens;       // after that name
  uint32_t bytes;
  uint32_t next_branch; // the section of the #elif, #else or #endif that ends this branch
} Section;

typedef struct {
  LIST(Section) sections;
  const Token *end;
} Outline;

Outline outline_of(Compilation *c, const SourceFile *file);
