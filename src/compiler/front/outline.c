#include "compiler/front/outline.h"

static bool starts_directive(const Token *token) {
  return token->starts_line && token_is(token, "#");
}

static SectionKind directive_kind(const Token *name) {
  static const char *const OPENERS[] = {"if", "ifdef", "ifndef", NULL};
  return token_is_among(name, OPENERS) ? SECTION_IF
         : token_is(name, "elif")      ? SECTION_ELIF
         : token_is(name, "else")      ? SECTION_ELSE
         : token_is(name, "endif")     ? SECTION_ENDIF
                                       : SECTION_DIRECTIVE;
}

// A `#` by itself gives text with no tokens.
static Section section_at(const Token *first) {
  bool is_directive = starts_directive(first);
  const Token *end = first + 1;
  while (is_directive ? !end->starts_line : !starts_directive(end) && end->kind != TOKEN_END)
    end++;
  Section section = {.tokens = {first + is_directive, end},
                     .bytes = end[-1].at.offset + end[-1].size - first->at.offset};
  if (is_directive && section.tokens.first < end) {
    section.directive = section.tokens.first++;
    section.kind = directive_kind(section.directive);
  }
  return section;
}

static void link_branches(Compilation *c, Section *sections, uint32_t count) {
  LIST(Section *) open = {0}; // the latest branch of each conditional
  for (uint32_t i = 0; i < count; i++) {
    Section *section = &sections[i];
    if (section->kind > SECTION_IF) {
      Section *before = open.count ? open.items[--open.count] : NULL;
      if (!before || (before->kind == SECTION_ELSE && section->kind != SECTION_ENDIF))
        fail(c, section->directive->at, NULL, "this #%s belongs to no #if", section->directive->text);
      before->next_branch = i;
    }
    if (section->kind >= SECTION_IF && section->kind != SECTION_ENDIF)
      PUSH(c, open, section);
  }
  if (open.count) {
    const Token *directive = open.items[open.count - 1]->directive;
    fail(c, directive->at, NULL, "this #%s has no #endif", directive->text);
  }
}

Outline outline_of(Compilation *c, const SourceFile *file) {
  TokenSpan tokens = tokens_before_end(lex(c, file));
  for (const Token *token = tokens.first; token < tokens.end; token++)
    check_token_length(c, token);
  Outline outline = {.end = tokens.end};
  while (tokens.first < tokens.end) {
    Section section = section_at(tokens.first);
    PUSH(c, outline.sections, section);
    tokens.first = section.tokens.end;
  }
  link_branches(c, outline.sections.items, outline.sections.count);
  return outline;
}
