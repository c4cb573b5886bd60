#include "compiler/front/habits.h"

#include "base/numbers.h"
#include "compiler/front/file.h"
#include "compiler/front/lex.h"

// A pattern's words match tokens as they are spelled, but for these:
//   ANY            any token
//   NAME, TYPE     a name; a built-in type's name
//   THIS           a name, which takes the place of the hint's %. So does a TYPE, if no THIS follows.
// and these, which pass no token:
//   START          at the start of the line
//   GAP, TIGHT     white space comes next; none does
//   KERNEL         the line starts a kernel
typedef struct {
  const char *pattern[8], *hint;
} Habit;

#define COMMENT_HINT "a comment starts with //"
#define METHOD_HINT "a method follows a dot: .%(...)"
#define POINTER_HINT "there are no pointers: a whole vec is %[]"

// The first that matches wins.
static const Habit HABITS[] = {
    {{"START", "--"}, COMMENT_HINT},
    {{"GAP", "--", "GAP"}, COMMENT_HINT},
    {{";", "--", "GAP"}, COMMENT_HINT},
    {{"NAME", "TIGHT", ":", "TIGHT", "THIS", "("}, METHOD_HINT},
    {{"]", "TIGHT", ":", "TIGHT", "THIS", "("}, METHOD_HINT},
    {{"and"}, "write && for `and`"},
    {{"or"}, "write || for `or`"},
    {{"not", "GAP"}, "write ! for `not`"},
    {{"~", "TIGHT", "="}, "write != for ~="},
    {{"ANY", "#", "TIGHT", "THIS"}, "a length is %.length()"},
    {{"math", ".", "THIS", "("}, "GLSL's functions need no prefix: %(...)"},
    {{"local", "NAME"}, "a variable is declared with its type: float x = 1.0;"},
    {{"then"}, "write if (condition) { ... }"},
    {{"elseif"}, "write `else if`"},
    {{"(", "TYPE", ")"}, "a conversion is a call: %(x)"},
    {{"(", "NAME", "NAME", "*", "THIS"}, POINTER_HINT},
    {{",", "NAME", "NAME", "*", "THIS"}, POINTER_HINT},
    {{"(", "TYPE", "*", "THIS"}, POINTER_HINT},
    {{",", "TYPE", "*", "THIS"}, POINTER_HINT},
    {{"KERNEL", "(", "NAME", "*", "THIS"}, POINTER_HINT},
    {{"KERNEL", ",", "NAME", "*", "THIS"}, POINTER_HINT},
};

typedef struct {
  const Token *first; // of the line
  const Token *next;
  const char *captured;
} Match;

static bool match_word(Match *match, const char *word) {
  const Token *token = match->next;
  if (strcmp(word, "START") == 0)
    return token == match->first;
  if (strcmp(word, "GAP") == 0 || strcmp(word, "TIGHT") == 0)
    return token->is_spaced == (word[0] == 'G');
  if (strcmp(word, "KERNEL") == 0)
    return token_is(match->first, "kernel");
  if (token->kind == TOKEN_END)
    return false;
  match->next++;
  if (strcmp(word, "THIS") == 0 || strcmp(word, "TYPE") == 0) {
    match->captured = token->text;
    return token->kind == TOKEN_NAME && (strcmp(word, "THIS") == 0 || type_named(token->text));
  }
  if (strcmp(word, "NAME") == 0)
    return token->kind == TOKEN_NAME;
  return strcmp(word, "ANY") == 0 || token_is(token, word);
}

static const char *hint_if_matched(Compilation *c, const Habit *habit, Match match) {
  for (const char *const *word = habit->pattern; *word; word++)
    if (!match_word(&match, *word))
      return NULL;
  const char *hint = habit->hint, *gap = strchr(hint, '%');
  return gap ? format(c, "%.*s%s%s", (int)(gap - hint), hint, match.captured, gap + 1) : hint;
}

const char *habit_hint(Compilation *c, Position at) {
  const char *text = position_line(c, at);
  TokenSpan line = tokens_before_end(lex(c, file_of_text(c, text, strlen(text))));
  for (size_t i = 0; i < COUNT_OF(HABITS); i++) {
    for (const Token *start = line.first; start < line.end; start++) {
      const char *hint = hint_if_matched(c, &HABITS[i], (Match){line.first, start, ""});
      if (hint)
        return hint;
    }
  }
  return NULL;
}
