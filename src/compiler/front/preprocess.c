// A file is read once, and then counts in full towards the limit on bytes. All further work counts too, which
// bounds the time. So a file that is included again counts again: in full if it has no conditional, and
// otherwise for the sections that are reached, apart from its guard. There, a directive that only looks up a
// file or a macro counts as one byte.
#include "compiler/front/preprocess.h"

#include "compiler/front/condition.h"
#include "compiler/front/file.h"
#include "compiler/front/outline.h"

enum {
  GUARD_TOKENS = 5,      // as in `#if !defined(X)`
  FREE_PATH_BYTES = 256, // a longer path counts as source each time that it is named
};

typedef struct Unit Unit;

struct Unit {
  const SourceFile *file;
  Outline outline;
  Unit **included; // for each section that is an #include with no macro, once it has been reached
  const Section *first_conditional;
  bool has_run, is_once;
  uint64_t idle_at; // the `progress` at which running it was seen to do nothing
};

typedef struct {
  Compilation *c;
  const SourceRequest *request;
  Macros macros;
  TokenList output;
  uint64_t bytes;
  Table by_path, by_identity;
  Table once_by_text; // so that two copies of a file with #pragma once are one
} Preprocessor;

static void count_bytes(Preprocessor *p, Position at, size_t bytes) {
  p->bytes += bytes;
  check_limit(p->c, at, LIMIT_SOURCE_BYTES, p->bytes);
}

// Grows with everything that a file can do, and is never 0.
static uint64_t progress(const Preprocessor *p) {
  return (uint64_t)p->macros.changes + p->output.count;
}

static Unit *unit_of(Preprocessor *p, const SourceFile *file) {
  count_bytes(p, file_start(file), file->size);
  Unit *unit = table_find(&p->once_by_text, file->text, file->size);
  if (unit)
    return unit;
  file_check_format(p->c, file);
  unit = NEW(p->c, Unit);
  unit->file = file;
  unit->outline = outline_of(p->c, file);
  unit->included = NEW_ARRAY(p->c, Unit *, unit->outline.sections.count);
  for (uint32_t i = 0; i < unit->outline.sections.count && !unit->first_conditional; i++)
    if (unit->outline.sections.items[i].kind == SECTION_IF)
      unit->first_conditional = &unit->outline.sections.items[i];
  return unit;
}

static Unit *find_unit(Preprocessor *p, const Token *directive, const char *path) {
  void **by_path = slot_of(p->c, &p->by_path, path, strlen(path));
  if (*by_path)
    return *by_path;
  const char *identity = file_identity(p->c, p->request, path), *problem = NULL;
  void **by_identity = slot_of(p->c, &p->by_identity, identity, strlen(identity));
  if (!*by_identity) {
    const SourceFile *file = file_read(p->c, p->request, path, &problem);
    if (!file)
      fail(p->c, directive->at, "a path is relative to the file that includes it", "cannot include %s",
           problem);
    *by_identity = unit_of(p, file);
  }
  return *by_path = *by_identity;
}

// From "name", <name>, or macros that give one of those.
static const char *included_name(Preprocessor *p, const Token *directive, TokenSpan line) {
  TokenList expanded = {0};
  if (line.first < line.end && line.first->kind == TOKEN_NAME)
    macros_expand(&p->macros, line, NULL, &expanded);
  if (expanded.count)
    line = (TokenSpan){expanded.items, expanded.items + expanded.count};
  Text name = {0};
  for (const Token *token = line.first; token < line.end; token++)
    text_add(p->c, &name, "%s", token->text);
  bool is_quoted = line.end - line.first == 1 && line.first->kind == TOKEN_STRING;
  if (name.length < 3 || !(is_quoted || (name.text[0] == '<' && name.text[name.length - 1] == '>')))
    fail(p->c, directive->at, NULL, "#include needs a file, as in #include \"helpers.glsl\"");
  name.text[name.length - 1] = '\0';
  return name.text + 1;
}

static Unit **known_include(const Unit *includer, const Section *section) {
  return &includer->included[section - includer->outline.sections.items];
}

static Unit *included_unit(Preprocessor *p, const Unit *includer, const Section *section) {
  Unit **known = known_include(includer, section);
  if (*known)
    return *known;
  const char *name = included_name(p, section->directive, section->tokens);
  const char *path = include_path(p->c, p->request, includer->file, name);
  if (strlen(path) > FREE_PATH_BYTES)
    count_bytes(p, section->directive->at, strlen(path) - FREE_PATH_BYTES);
  Unit *unit = find_unit(p, section->directive, path);
  if (section->tokens.first->kind != TOKEN_NAME)
    *known = unit;
  return unit;
}

static void run_unit(Preprocessor *p, Unit *unit, uint32_t depth);

static void include(Preprocessor *p, const Unit *includer, const Section *section, uint32_t depth) {
  const Token *directive = section->directive;
  Unit *unit = included_unit(p, includer, section);
  if (unit->is_once)
    return;
  if (unit->has_run && !unit->first_conditional)
    count_bytes(p, directive->at, unit->file->size);
  // Where files include others ahead of their guards, this keeps the visits from doubling at each level.
  uint64_t before = progress(p);
  if (unit->idle_at == before)
    return;
  check_limit(p->c, directive->at, LIMIT_INCLUDE_LEVELS, depth + 1);
  run_unit(p, unit, depth + 1);
  unit->idle_at = progress(p) == before ? before : 0;
}

void refuse_stage(Compilation *c, Position at, const char *stage) {
  fail(c, at, NULL, "this is a %.40s shader, and enki runs only compute shaders", stage);
}

static void obey_pragma(Preprocessor *p, Unit *unit, TokenSpan line) {
  if (p->request->is_shader && line.end - line.first > 2 && token_is(line.first, "shader_stage") &&
      !token_is(line.first + 2, "compute"))
    refuse_stage(p->c, line.first->at, line.first[2].text);
  if (line.first == line.end || !token_is(line.first, "once") || unit->is_once)
    return;
  unit->is_once = true;
  *slot_of(p->c, &p->once_by_text, unit->file->text, unit->file->size) = unit;
}

static void obey(Preprocessor *p, Unit *unit, const Section *section, uint32_t depth) {
  static const char *const IGNORED[] = {"version", "extension", "line", NULL};
  const Token *directive = section->directive;
  if (token_is(directive, "define"))
    macros_define(&p->macros, directive, section->tokens);
  else if (token_is(directive, "undef"))
    macros_undefine(&p->macros, directive, section->tokens);
  else if (token_is(directive, "include"))
    include(p, unit, section, depth);
  else if (token_is(directive, "pragma"))
    obey_pragma(p, unit, section->tokens);
  else if (token_is(directive, "error"))
    fail(p->c, directive->at, NULL, "#error was reached");
  else if (!token_is_among(directive, IGNORED))
    fail(p->c, directive->at, NULL, "there is no directive #%s", directive->text);
}

static void count_again(Preprocessor *p, const Unit *unit, const Section *section) {
  TokenSpan tokens = section->tokens;
  bool is_guard = section == unit->first_conditional && tokens.end - tokens.first <= GUARD_TOKENS;
  if (!unit->first_conditional || is_guard || section->kind == SECTION_ENDIF)
    return;
  bool is_lookup =
      *known_include(unit, section) || (section->kind == SECTION_IF && !token_is(section->directive, "if"));
  count_bytes(p, tokens.end[-1].at, is_lookup ? 1 : section->bytes);
}

static void run_unit(Preprocessor *p, Unit *unit, uint32_t depth) {
  bool is_repeat = unit->has_run, seeks_branch = false;
  unit->has_run = true;
  for (uint32_t i = 0; i < unit->outline.sections.count;) {
    const Section *section = &unit->outline.sections.items[i++];
    if (is_repeat)
      count_again(p, unit, section);
    if (section->kind == SECTION_TEXT) {
      macros_expand(&p->macros, section->tokens, NULL, &p->output);
    } else if (section->kind == SECTION_DIRECTIVE) {
      obey(p, unit, section, depth);
    } else if (section->kind == SECTION_ENDIF) {
      seeks_branch = false;
    } else if (section->kind != SECTION_IF && !seeks_branch) {
      i = section->next_branch;
    } else {
      seeks_branch =
          section->kind != SECTION_ELSE && !condition_holds(&p->macros, section->directive, section->tokens);
      i = seeks_branch ? section->next_branch : i;
    }
  }
}

TokenList preprocess(Compilation *c, const SourceRequest *request) {
  Preprocessor p = {.c = c, .request = request, .macros = macros_new(c)};
  const SourceFile *file = file_of_request(c, request);
  for (uint32_t i = 0; i < request->define_count; i++) {
    count_bytes(&p, file_start(file), strlen(request->defines[i].body));
    macros_define_text(&p.macros, request->defines[i].name, request->defines[i].body);
  }
  Unit *unit = unit_of(&p, file);
  run_unit(&p, unit, 0);
  PUSH(c, p.output, *unit->outline.end);
  return p.output;
}
