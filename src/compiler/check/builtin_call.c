// Fitting the signatures of builtins.c to arguments.
#include "compiler/check/library.h"

#include "base/numbers.h"

typedef struct {
  char letter;      // of a generic word, N for one such as intN, or else 0
  const Type *type; // that it names, if any
} Word;

typedef struct {
  Word result, parameters[MAX_BUILTIN_ARGUMENTS];
  uint32_t count;
} Words;

// What the letters stand for.
typedef struct {
  const Type *scalar;
  uint32_t n, m;
} Generics;

static Word read_word(const char **text) {
  size_t length = strcspn(*text, " ");
  char name[16] = {0}, last = (*text)[length - 1];
  memcpy(name, *text, length - (last == 'N'));
  *text += length + 1;
  return (Word){(char)(length == 1 || last == 'N' ? last : 0), length > 1 ? type_named(name) : NULL};
}

static Words words_of(const BuiltinForm *form) {
  const char *text = form->signature;
  Words words = {.result = read_word(&text)};
  while (*text)
    words.parameters[words.count++] = read_word(&text);
  return words;
}

static bool has_generic_scalar(Word word) {
  return word.letter && word.letter != 'N';
}

static const Type *type_of(Word word, Generics generics) {
  switch (word.letter) {
  case 'T':
    return type_vector(generics.scalar, generics.n);
  case 'S':
    return generics.scalar;
  case 'C':
    return type_vector(generics.scalar, generics.m);
  case 'M':
    return type_matrix(generics.scalar, generics.m, generics.n);
  case 'W':
    return type_matrix(generics.scalar, generics.n, generics.m);
  case 'N':
    return type_vector(word.type, generics.n);
  default:
    return word.type;
  }
}

// Arguments that disagree with each other are found when they are ranked.
static bool find_sizes(const BuiltinForm *form, const Words *words, Expr *const *arguments,
                       Generics *generics) {
  for (uint32_t i = 0; i < words->count; i++) {
    const Type *type = arguments[i]->type;
    char letter = words->parameters[i].letter;
    if (!type || is_reference(arguments[i]) || type->number == NUMBER_NONE ||
        (type->shape == SHAPE_MATRIX) != (letter == 'M'))
      return false;
    if (letter == 'M' || letter == 'C')
      generics->m = type->count;
    if (letter == 'M' || letter == 'T' || letter == 'N')
      generics->n = type_components(letter == 'M' ? type->element : type);
    if (letter == 'C' && generics->m < 2)
      return false;
  }
  return form->sizes == VECTORS ? generics->n > 1
         : form->sizes == THREE ? generics->n == 3
                                : form->sizes != SQUARE || generics->n == generics->m;
}

// Whether GLSL has no such form for doubles, and the library adds one.
static bool gains_doubles(const BuiltinForm *form) {
  return !(form->scalars >> SCALAR_DOUBLE & 1) && library_file(form->builtin.name, TYPE_DOUBLE);
}

static bool has_scalar(const BuiltinForm *form, const Type *scalar) {
  return form->scalars >> scalar_of(scalar) & 1 || (scalar == TYPE_DOUBLE && gains_doubles(form));
}

// Where the arguments meet, if the form has that scalar; or else the first that they all convert to.
static const Type *find_scalar(const BuiltinForm *form, Expr *const *generic, uint32_t count,
                               Meeting meeting) {
  static const Type *const PREFERRED[] = {TYPE_INT, TYPE_UINT, TYPE_FLOAT, TYPE_DOUBLE};
  if (has_scalar(form, meeting.scalar))
    return meeting.scalar;
  const Type *last_resort = NULL;
  for (size_t k = 0; k < COUNT_OF(PREFERRED); k++) {
    Rank worst = has_scalar(form, PREFERRED[k]) ? RANK_EXACT : RANK_NONE;
    for (uint32_t i = 0; i < count; i++)
      worst = (Rank)larger(worst, value_rank(generic[i], type_with_scalar(generic[i]->type, PREFERRED[k])));
    // Integers that GLSL would take as floats must not come to need float64.
    if (worst < RANK_FALLBACK)
      return last_resort && PREFERRED[k] == TYPE_DOUBLE && gains_doubles(form) ? last_resort : PREFERRED[k];
    if (worst != RANK_NONE && !last_resort)
      last_resort = PREFERRED[k];
  }
  return last_resort;
}

static bool is_output(const BuiltinForm *form, uint32_t position) {
  return form->builtin.outputs >> position & 1;
}

static void add_form(Checker *checker, const BuiltinForm *form, const Expr *call) {
  Words words = words_of(form);
  Expr *const *arguments = call->operands.items;
  Generics generics = {.n = 1};
  if (words.count != call->operands.count || !find_sizes(form, &words, arguments, &generics))
    return;
  Expr *generic[MAX_BUILTIN_ARGUMENTS];
  uint32_t generic_count = 0;
  for (uint32_t i = 0; i < words.count; i++)
    if (has_generic_scalar(words.parameters[i]) && !is_output(form, i))
      generic[generic_count++] = arguments[i];
  Candidate candidate = {.form = form};
  if (generic_count) {
    candidate.meeting = meeting_of(OPERATOR_NONE, generic, generic_count);
    generics.scalar = find_scalar(form, generic, generic_count, candidate.meeting);
    if (!generics.scalar)
      return;
  }
  Formal *formals = NEW_ARRAY(checker->c, Formal, words.count + 1);
  for (uint32_t i = 0; i < words.count; i++) {
    const Type *type = type_of(words.parameters[i], generics);
    // A comparison takes any two numbers as they are.
    if (operator_compares(form->op) && type_rank(arguments[i]->type, type) != RANK_NONE)
      type = arguments[i]->type;
    formals[i] = is_output(form, i) ? (Formal){type, NULL, ROLE_OUT, MODE_CELL_OUT, 0}
                                    : (Formal){type, NULL, ROLE_IN, MODE_CELL_IN, 0};
  }
  candidate.formals = formals;
  candidate.returns = type_of(words.result, generics);
  PUSH(checker->c, checker->candidates, candidate);
}

void add_builtin_candidates(Checker *checker, const char *name, const Expr *call) {
  for (const BuiltinForm *form = visible_form(checker, name); form; form = next_form(form))
    add_form(checker, form, call);
}

static void check_cluster_size(Compilation *c, const Expr *size) {
  refuse_zero_division(c, size);
  int64_t lanes = size->constant ? size->constant->number.integer : 0;
  if (lanes < 1 || lanes & (lanes - 1))
    fail(c, size->at, NULL, "a cluster's size must be a constant power of 2");
}

// For a result that has the generic scalar.
static void loosen_result(Expr *call, const Candidate *chosen) {
  const Type *scalar = type_scalar(call->type), *fallback = chosen->meeting.fallback;
  if (scalar == TYPE_FLOAT && !chosen->meeting.has_firm_float && !call->builtin->outputs)
    call->looseness = LOOSE_REAL;
  if (fallback && scalar == TYPE_DOUBLE && fallback->size < 8)
    call->fallback = TYPE_FLOAT;
  else if (scalar == chosen->meeting.scalar)
    call->fallback = fallback;
}

Expr *finish_builtin_call(Checker *checker, Expr *call, const Candidate *chosen) {
  Compilation *c = checker->c;
  const BuiltinForm *form = chosen->form;
  const char *name = form->builtin.name;
  if (operator_compares(form->op))
    return comparison_expr(c, call->at, form->op, call->operands.items[0], call->operands.items[1]);
  call->kind = form->op ? EXPR_UNARY : EXPR_BUILTIN;
  call->op = form->op;
  // GLSL lets `round` take either way from a half. Devices take the even one, but glslang's folding does not.
  call->builtin = &visible_form(checker, strcmp(name, "round") == 0 ? "roundEven" : name)->builtin;
  call->type = chosen->returns;
  for (uint32_t i = 0, outputs = 0; i < call->operands.count; i++)
    if (is_output(form, i))
      call->output_types[outputs++] = chosen->formals[i].type;
  if (form->builtin.feature == FEATURE_SUBGROUP_CLUSTERED)
    check_cluster_size(c, call->operands.items[1]);
  if (has_generic_scalar(words_of(form).result))
    loosen_result(call, chosen);
  if (form->is_in_library)
    call->fallback = TYPE_INT; // holds any count of bits
  // Redone in double, the call would pass over the source's own helper.
  if (!fold_expr(c, call)->constant && gains_doubles(form) && declares_function(checker, name))
    call->looseness = FIRM;
  return call;
}

static void describe_word(Compilation *c, Text *text, Word word) {
  if (word.type || !word.letter)
    text_add(c, text, "%s%s", word.type ? word.type->name : "void", word.letter ? "N" : "");
  else
    text_add(c, text, "%s",
             word.letter == 'S'   ? "T"
             : word.letter == 'T' ? "TN"
             : word.letter == 'C' ? "TM"
                                  : "matrix");
}

void describe_form(Compilation *c, Text *text, const BuiltinForm *form) {
  static const char *const SIZES[] = {
      [ANY_SIZE] = "", [VECTORS] = ", with N from 2", [THREE] = ", with N = 3", [SQUARE] = ", square"};
  Words words = words_of(form);
  text_add(c, text, "%s(", form->builtin.name);
  for (uint32_t i = 0; i < words.count; i++) {
    text_add(c, text, "%s%s", i ? ", " : "", is_output(form, i) ? "out " : "");
    describe_word(c, text, words.parameters[i]);
  }
  text_add(c, text, ")%s", SIZES[form->sizes]);
  bool has_numbers = has_scalar(form, TYPE_UINT64) && has_scalar(form, TYPE_DOUBLE);
  const char *separator = has_numbers ? " or " : " of ";
  text_add(c, text, "%s", has_numbers ? " of any number type" : "");
  for (Scalar scalar = 0; scalar < (has_numbers ? SCALAR_INT8 : SCALAR_COUNT); scalar++)
    if (has_scalar(form, VECTOR_TYPES[scalar])) {
      text_add(c, text, "%s%s", separator, VECTOR_TYPES[scalar]->name);
      separator = " or ";
    }
}
