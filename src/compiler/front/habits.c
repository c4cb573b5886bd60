#include "compiler/front/habits.h"

#include "base/numbers.h"
#include "compiler/front/file.h"
#include "compiler/front/lex.h"

#include <ctype.h>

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

// Names from HLSL, Metal, CUDA and C, with what stands for each here.
static const struct {
  const char *foreign, *own;
} RENAMED[] = {
    {"lerp", "mix"},
    {"frac", "fract"},
    {"saturate", "clamp(x, 0.0, 1.0)"},
    {"rsqrt", "inversesqrt"},
    {"atan2", "atan(y, x)"},
    {"fmod", "x - y * trunc(x / y)"},
    {"mul", "a * b"},
    {"mad", "fma"},
    {"fabs", "abs"},
    {"fabsf", "abs"},
    {"fmin", "min"},
    {"fminf", "min"},
    {"fmax", "max"},
    {"fmaxf", "max"},
    {"sqrtf", "sqrt"},
    {"expf", "exp"},
    {"logf", "log"},
    {"powf", "pow"},
    {"sinf", "sin"},
    {"cosf", "cos"},
    {"floorf", "floor"},
    {"float2", "vec2"},
    {"float3", "vec3"},
    {"float4", "vec4"},
    {"int2", "ivec2"},
    {"int3", "ivec3"},
    {"int4", "ivec4"},
    {"uint2", "uvec2"},
    {"uint3", "uvec3"},
    {"uint4", "uvec4"},
    {"float3x3", "mat3"},
    {"float4x4", "mat4"},
    {"long", "int64_t"},
    {"size_t", "uint64_t"},
    {"threadIdx", "space.cell"},
    {"blockIdx", "space.tile"},
    {"blockDim", "space.tile_size"},
    {"__syncthreads", "barrier"},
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

// Only for the name at the position: elsewhere on the line, such a name may be the source's own.
static const char *renaming_hint(Compilation *c, Position at) {
  const char *name = at.file->text + at.offset;
  for (size_t i = 0; i < COUNT_OF(RENAMED); i++) {
    size_t size = strlen(RENAMED[i].foreign);
    if (strncmp(name, RENAMED[i].foreign, size) == 0 && !isalnum((unsigned char)name[size]) &&
        name[size] != '_')
      return format(c, "write %s for `%s`", RENAMED[i].own, RENAMED[i].foreign);
  }
  return NULL;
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
  return renaming_hint(c, at);
}
