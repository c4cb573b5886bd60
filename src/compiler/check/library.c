#include "compiler/check/library.h"

#include "base/numbers.h"
#include "compiler/front/front.h"

#include <math.h>

enum {
  FLOAT = 1 << SCALAR_FLOAT,
  DOUBLE = 1 << SCALAR_DOUBLE,
  LONGS = 1 << SCALAR_INT64 | 1 << SCALAR_UINT64
};

static const struct {
  const char *name;
  unsigned scalars;
  const char *functions; // each with a space on both sides
} FILES[] = {
    {"bits", LONGS, " bitCount findLSB findMSB "},
    {"floats", FLOAT, " log10 erf "},
    {"exponential", DOUBLE, " exp exp2 log log2 log10 pow sinh cosh tanh asinh acosh atanh erf "},
    {"circular", DOUBLE, " sin cos tan asin acos atan radians degrees "},
};

// The functions that GLSL lacks for every type. As in BUILTIN_FORMS, the last has no name.
static const BuiltinForm FORMS[] = {
    {.builtin = {.name = "log10", .feature = FEATURE_COUNT}, .signature = "T T ", .scalars = FLOAT | DOUBLE},
    {.builtin = {.name = "erf", .feature = FEATURE_COUNT}, .signature = "T T ", .scalars = FLOAT | DOUBLE},
    {.signature = ""},
};

bool declares_function(const Checker *checker, const char *name) {
  const TopName *own = top_name(checker->declarations, name);
  return own->overloads.count || own->prototypes.count;
}

const BuiltinForm *visible_form(const Checker *checker, const char *name) {
  for (const BuiltinForm *form = FORMS; form->builtin.name; form++)
    if (strcmp(form->builtin.name, name) == 0)
      return declares_function(checker, name) ? NULL : form;
  return first_form(name);
}

static bool has_word(const char *words, const char *word) {
  for (const char *at = strstr(words, word); at; at = strstr(at + 1, word))
    if (at[-1] == ' ' && at[strlen(word)] == ' ')
      return true;
  return false;
}

const char *library_file(const char *name, const Type *scalar) {
  for (size_t i = 0; i < COUNT_OF(FILES); i++)
    for (Scalar own = 0; own < SCALAR_COUNT; own++)
      if (FILES[i].scalars >> own & 1 && VECTOR_TYPES[own] == scalar && has_word(FILES[i].functions, name))
        return FILES[i].name;
  return NULL;
}

Declarations *read_library(Compilation *c, const char *file) {
  SourceRequest request = {.path = format(c, "library/%s.glsl", file), .includes = INCLUDE_EMBEDDED};
  return declarations_of(c, read_source(c, &request), &request);
}

Checker *random_library(Checker *checker) {
  if (!checker->library) {
    Checker *library = checker->library = NEW(checker->c, Checker);
    *library = (Checker){.c = checker->c,
                         .declarations = read_library(checker->c, "random"),
                         .expression = checker->expression,
                         .define = checker->define,
                         .library = library};
  }
  return checker->library;
}

const Expr *library_constant(Compilation *c, const char *name) {
  if (strcmp(name, "PI") != 0)
    return NULL;
  return literal_expr(c, &(Node){.kind = NODE_REAL, .real = PI});
}

void offer_library_names(Suggestion *suggestion, unsigned kinds) {
  if (kinds & NAMES_VARIABLES)
    suggestion_offer(suggestion, "PI");
  if (kinds & NAMES_TYPES)
    suggestion_offer(suggestion, "Random");
  if (kinds & NAMES_FUNCTIONS) {
    suggestion_offer(suggestion, "random");
    for (const BuiltinForm *form = FORMS; form->builtin.name; form++)
      suggestion_offer(suggestion, form->builtin.name);
  }
}
