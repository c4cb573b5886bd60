#include "compiler/front/macros.h"

#include "base/numbers.h"
#include "compiler/front/file.h"

struct Macro {
  TokenSpan body;
  const uint32_t *parameter_of; // for each token of the body: the parameter that it names, from 1, or 0
  uint32_t arity;
  bool takes_arguments;
  bool is_line;   // __LINE__
  bool is_active; // its expansion is being read
};

typedef struct {
  TokenList written, expanded;
  bool is_expanded;
} Argument;

typedef LIST(Argument) ArgumentList;

// One pass over some tokens. The arguments of a macro each get a deeper one.
typedef struct {
  Macros *macros;
  const Token *condition;
  uint32_t outer_count; // of the expansions, which this pass must leave alone
  uint32_t depth;
} Pass;

// With the values that shaderc gives them.
static const Define PREDEFINED[] = {{"__VERSION__", "460"}, {"VULKAN", "100"}, {"__FILE__", "0"}};
static const char *const FEATURES[] = {
    "GL_core_profile",
    "GL_COMPUTE_SHADER",
    "GL_EXT_buffer_reference",
    "GL_EXT_buffer_reference_uvec2",
    "GL_EXT_control_flow_attributes",
    "GL_EXT_debug_printf",
    "GL_EXT_expect_assume",
    "GL_EXT_integer_dot_product",
    "GL_EXT_null_initializer",
    "GL_EXT_scalar_block_layout",
    "GL_EXT_shader_8bit_storage",
    "GL_EXT_shader_16bit_storage",
    "GL_EXT_shader_atomic_float",
    "GL_EXT_shader_atomic_int64",
    "GL_EXT_shader_explicit_arithmetic_types",
    "GL_EXT_shader_explicit_arithmetic_types_float16",
    "GL_EXT_shader_explicit_arithmetic_types_float32",
    "GL_EXT_shader_explicit_arithmetic_types_float64",
    "GL_EXT_shader_explicit_arithmetic_types_int8",
    "GL_EXT_shader_explicit_arithmetic_types_int16",
    "GL_EXT_shader_explicit_arithmetic_types_int32",
    "GL_EXT_shader_explicit_arithmetic_types_int64",
    "GL_EXT_shader_subgroup_extended_types_float16",
    "GL_EXT_shader_subgroup_extended_types_int8",
    "GL_EXT_shader_subgroup_extended_types_int16",
    "GL_EXT_shader_subgroup_extended_types_int64",
    "GL_GOOGLE_include_directive",
    "GL_KHR_memory_scope_semantics",
    "GL_KHR_shader_subgroup_arithmetic",
    "GL_KHR_shader_subgroup_ballot",
    "GL_KHR_shader_subgroup_basic",
    "GL_KHR_shader_subgroup_clustered",
    "GL_KHR_shader_subgroup_quad",
    "GL_KHR_shader_subgroup_shuffle",
    "GL_KHR_shader_subgroup_shuffle_relative",
    "GL_KHR_shader_subgroup_vote",
};

static Macro *add_macro(Macros *macros, const char *name, TokenSpan body) {
  Macro *macro = NEW(macros->c, Macro);
  macro->body = body;
  *slot_of(macros->c, &macros->defined, name, strlen(name)) = macro;
  macros->changes++;
  return macro;
}

static Macro *find_macro(const Macros *macros, const Token *token) {
  return token->kind == TOKEN_NAME ? table_find(&macros->defined, token->text, token->size) : NULL;
}

void macros_define_text(Macros *macros, const char *name, const char *body) {
  TokenSpan tokens = tokens_before_end(lex(macros->c, file_of_text(macros->c, body, strlen(body))));
  for (const Token *token = tokens.first; token < tokens.end; token++)
    check_token_length(macros->c, token);
  add_macro(macros, name, tokens);
}

Macros macros_new(Compilation *c) {
  static const Token ONE = {.text = "1", .size = 1, .kind = TOKEN_NUMBER};
  Macros macros = {.c = c};
  for (size_t i = 0; i < COUNT_OF(PREDEFINED); i++)
    macros_define_text(&macros, PREDEFINED[i].name, PREDEFINED[i].body);
  for (size_t i = 0; i < COUNT_OF(FEATURES); i++)
    add_macro(&macros, FEATURES[i], (TokenSpan){&ONE, &ONE + 1});
  add_macro(&macros, "__LINE__", (TokenSpan){0})->is_line = true;
  return macros;
}

// `token` may be NULL.
static const Token *expect_macro_name(Macros *macros, const Token *directive, const Token *token) {
  if (!token || token->kind != TOKEN_NAME)
    fail(macros->c, directive->at, NULL, "#%s needs a name", directive->text);
  return token;
}

static const Token *leading_name(Macros *macros, const Token *directive, TokenSpan line) {
  return expect_macro_name(macros, directive, line.first < line.end ? line.first : NULL);
}

// Moves the start of the body from the opening parenthesis to past the closing one.
static void read_parameters(Compilation *c, const Token *name, Macro *macro) {
  const Token *first = macro->body.first + 1, *next = first, *end = macro->body.end;
  Table parameters = {0};
  bool is_closed = next < end && token_is(next, ")");
  for (next += is_closed; !is_closed; next += 2) {
    if (end - next < 2 || next->kind != TOKEN_NAME || !(token_is(next + 1, ",") || token_is(next + 1, ")")))
      fail(c, name->at, NULL, "the parameters of the macro '%s' must be names between commas", name->text);
    *slot_of(c, &parameters, next->text, next->size) = (void *)next;
    macro->arity++;
    is_closed = token_is(next + 1, ")");
  }
  uint32_t *parameter_of = NEW_ARRAY(c, uint32_t, end - next);
  for (const Token *token = next; token < end; token++) {
    const Token *parameter = table_find(&parameters, token->text, token->size);
    parameter_of[token - next] = parameter ? (parameter - first) / 2 + 1 : 0;
  }
  macro->takes_arguments = true;
  macro->parameter_of = parameter_of;
  macro->body.first = next;
}

void macros_define(Macros *macros, const Token *directive, TokenSpan line) {
  const Token *name = leading_name(macros, directive, line), *next = name + 1;
  Macro *macro = add_macro(macros, name->text, (TokenSpan){next, line.end});
  if (next < line.end && token_is(next, "(") && !next->is_spaced)
    read_parameters(macros->c, name, macro);
}

bool macros_has(Macros *macros, const Token *directive, TokenSpan line) {
  return find_macro(macros, leading_name(macros, directive, line)) != NULL;
}

void macros_undefine(Macros *macros, const Token *directive, TokenSpan line) {
  if (!macros_has(macros, directive, line))
    return;
  *slot_of(macros->c, &macros->defined, line.first->text, line.first->size) = NULL;
  macros->changes++;
}

// A long string counts as several tokens, so that the limit bounds bytes too. `token` may be NULL.
static void count_token(Macros *macros, Position at, const Token *token) {
  macros->produced += 1 + (token ? token->size / (MAX_NAME_LENGTH + 1) : 0);
  check_limit(macros->c, at, LIMIT_MACRO_TOKENS, macros->produced);
}

// NULL at the end of the pass. A macro can be used again once its expansion has been left.
static const Token *peek_token(const Pass *pass) {
  for (Macros *macros = pass->macros; macros->expansions.count > pass->outer_count;
       macros->expansions.count--) {
    Expansion *innermost = &macros->expansions.items[macros->expansions.count - 1];
    if (innermost->rest.first != innermost->rest.end)
      return innermost->rest.first;
    if (innermost->macro)
      innermost->macro->is_active = false;
  }
  return NULL;
}

static const Token *take_token(const Pass *pass) {
  const Token *token = peek_token(pass);
  if (token)
    pass->macros->expansions.items[pass->macros->expansions.count - 1].rest.first++;
  return token;
}

static bool take_symbol(const Pass *pass, const char *symbol) {
  const Token *token = peek_token(pass);
  return token && token_is(token, symbol) && take_token(pass);
}

// After the opening parenthesis.
static ArgumentList take_arguments(const Pass *pass, const Token *name, const Macro *macro) {
  Compilation *c = pass->macros->c;
  ArgumentList arguments = {0};
  PUSH(c, arguments, (Argument){0});
  for (int open = 1;;) {
    const Token *token = take_token(pass);
    if (!token)
      fail(c, name->at, NULL, "the call of the macro '%s' is not closed", name->text);
    count_token(pass->macros, name->at, token);
    open += token_is(token, "(") - token_is(token, ")");
    if (open == 0)
      break;
    if (open == 1 && token_is(token, ","))
      PUSH(c, arguments, (Argument){0});
    else
      PUSH(c, arguments.items[arguments.count - 1].written, *token);
  }
  bool has_none = arguments.count == 1 && arguments.items[0].written.count == 0;
  if (arguments.count != macro->arity && !(has_none && macro->arity == 0))
    fail(c, name->at, NULL, "the macro '%s' takes %u arguments, not %u", name->text, macro->arity,
         arguments.count);
  return arguments;
}

static Token paste(Compilation *c, const Token *left, const Token *right, Position at) {
  check_limit(c, at, LIMIT_NAME_LENGTH, left->size + right->size);
  const char *text = format(c, "%s%s", left->text, right->text);
  TokenList tokens = lex(c, file_of_text(c, text, strlen(text)));
  if (tokens.count != 2)
    fail(c, at, NULL, "## makes '%s', which is not one token", text);
  tokens.items[0].at = at;
  return tokens.items[0];
}

static TokenSpan all_of(TokenList tokens) {
  return (TokenSpan){tokens.items, tokens.count ? tokens.items + tokens.count : tokens.items};
}

static void expand(Pass pass, TokenSpan tokens, TokenList *output);

static TokenSpan expanded_argument(Pass pass, Argument *argument) {
  pass.depth++;
  if (!argument->is_expanded)
    expand(pass, all_of(argument->written), &argument->expanded);
  argument->is_expanded = true;
  return all_of(argument->expanded);
}

// The macro's body, with its parameters replaced and its ## done.
static TokenSpan substitute(const Pass *pass, const Macro *macro, ArgumentList arguments, Position at) {
  Compilation *c = pass->macros->c;
  TokenList result = {0};
  uint32_t operand_start = 0; // where the left operand of a ## starts; an empty argument leaves none
  bool joins = false;
  for (const Token *token = macro->body.first; token < macro->body.end; token++) {
    Token moved = *token;
    moved.at = at;
    TokenSpan piece = {&moved, &moved + 1};
    uint32_t parameter = arguments.count ? macro->parameter_of[token - macro->body.first] : 0;
    if (parameter) {
      Argument *argument = &arguments.items[parameter - 1];
      bool is_pasted = joins || (token + 1 < macro->body.end && token_is(token + 1, "##"));
      piece = is_pasted ? all_of(argument->written) : expanded_argument(*pass, argument);
    }
    if (piece.first == piece.end || token_is(token, "##")) {
      count_token(pass->macros, at, NULL);
      piece.first = piece.end;
    }
    if (!joins && !token_is(token, "##"))
      operand_start = result.count;
    for (const Token *next = piece.first; next != piece.end; next++) {
      count_token(pass->macros, at, next);
      if (joins && next == piece.first && result.count > operand_start)
        result.items[result.count - 1] = paste(c, &result.items[result.count - 1], next, at);
      else
        PUSH(c, result, *next);
    }
    joins = token_is(token, "##");
  }
  return all_of(result);
}

static void enter_macro(const Pass *pass, const Token *name, Macro *macro) {
  Macros *macros = pass->macros;
  check_limit(macros->c, name->at, LIMIT_NESTING, pass->depth);
  ArgumentList arguments = macro->takes_arguments ? take_arguments(pass, name, macro) : (ArgumentList){0};
  Expansion expansion = {substitute(pass, macro, arguments, name->at), macro};
  macro->is_active = true;
  PUSH(macros->c, macros->expansions, expansion);
}

// After the word `defined`.
static bool take_defined(const Pass *pass) {
  bool is_enclosed = take_symbol(pass, "(");
  const Token *name = expect_macro_name(pass->macros, pass->condition, take_token(pass));
  if (is_enclosed && !take_symbol(pass, ")"))
    fail(pass->macros->c, name->at, NULL, "expected ')' after 'defined(%s'", name->text);
  return find_macro(pass->macros, name) != NULL;
}

static void expand(Pass pass, TokenSpan tokens, TokenList *output) {
  Macros *macros = pass.macros;
  Compilation *c = macros->c;
  pass.outer_count = macros->expansions.count;
  PUSH(c, macros->expansions, ((Expansion){tokens, NULL}));
  for (const Token *next = take_token(&pass); next; next = take_token(&pass)) {
    Token token = *next;
    Macro *macro = token.is_frozen ? NULL : find_macro(macros, &token);
    if (pass.condition && token_is(&token, "defined")) {
      token = number_token(c, token.at, take_defined(&pass));
    } else if (macro && macro->is_line) {
      token = number_token(c, token.at, token.at.file->lines_before + token.at.line);
    } else if (macro && macro->is_active) {
      token.is_frozen = true;
    } else if (macro && (!macro->takes_arguments || take_symbol(&pass, "("))) {
      enter_macro(&pass, &token, macro);
      continue;
    }
    PUSH(c, *output, token);
  }
}

void macros_expand(Macros *macros, TokenSpan tokens, const Token *condition, TokenList *output) {
  expand((Pass){.macros = macros, .condition = condition, .depth = 1}, tokens, output);
}
