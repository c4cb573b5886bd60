// Variables: local, global and shared, and parameters.
#include "compiler/check/internal.h"

static Symbol *new_symbol(Compilation *c, const Node *declarator, SymbolKind kind) {
  Symbol *symbol = NEW(c, Symbol);
  *symbol = (Symbol){
      .kind = kind,
      .name = declarator->name,
      .at = declarator->at,
      .is_atomic = declarator->qualifiers & 1 << ROLE_ATOMIC,
      .is_precise = declarator->qualifiers & QUALIFIER_PRECISE,
      .why_read_only = declarator->qualifiers & QUALIFIER_CONST ? "it is const" : NULL,
  };
  return symbol;
}

static void refuse_roles(Compilation *c, const Node *declarator) {
  bool is_shared = declarator->qualifiers & QUALIFIER_SHARED;
  for (Role role = 0; role < ROLE_COUNT; role++)
    if (declarator->qualifiers >> role & 1 && !(is_shared && role == ROLE_ATOMIC))
      fail(c, declarator->at,
           role == ROLE_ATOMIC ? "an atomic for one tile is `shared atomic`"
                               : "make it a parameter of the kernel",
           "only a parameter can be '%s'", ROLE_INFO[role].name);
}

static Symbol *check_shared(Checker *checker, const Node *declarator, const Node *written) {
  Compilation *c = checker->c;
  if ((written && !(written->kind == NODE_LIST && !written->children.count)) ||
      declarator->qualifiers & QUALIFIER_CONST)
    fail(c, declarator->at, NULL, "shared memory starts zeroed, and cannot be given a value here");
  Symbol *symbol = new_symbol(c, declarator, SYMBOL_SHARED);
  symbol->type = check_unbounded_type(checker, declarator, 0);
  symbol->is_volatile = declarator->qualifiers & QUALIFIER_VOLATILE;
  if (symbol->is_atomic)
    check_can_be_atomic(c, declarator->at, symbol->type);
  return symbol;
}

Symbol *check_variable(Checker *checker, const Node *declarator, SymbolKind kind) {
  Compilation *c = checker->c;
  const Node *written = child(declarator, 1);
  refuse_roles(c, declarator);
  if (declarator->axes)
    fail(c, declarator->at, "an array of arrays is written a[4][4]", "only a parameter can be a grid");
  if (declarator->qualifiers & QUALIFIER_SHARED)
    return check_shared(checker, declarator, written);
  bool is_const = declarator->qualifiers & QUALIFIER_CONST;
  if (is_const && !written)
    fail(c, declarator->at, NULL, "the constant '%s' needs a value", declarator->name);
  const Node *type = child(declarator, 0);
  if (!look_up_type(checker, type).type)
    refuse_type_name(checker, type);

  Symbol *symbol = new_symbol(c, declarator, kind);
  Expr *initializer = written ? check_initializer(checker, written) : NULL;
  symbol->type = check_written_type(checker, type, &declarator->dimensions, initializer);
  symbol->initializer = initializer ? typed_initializer(c, initializer, symbol->type) : NULL;
  if (is_const && symbol->initializer) {
    symbol->constant = symbol->initializer->constant;
    if (kind == SYMBOL_GLOBAL)
      refuse_zero_division(c, symbol->initializer);
  }
  return symbol;
}

// A helper's plain parameters are its own copies.
static const char *why_read_only(const Formal *formal, bool is_of_kernel) {
  if (formal->role == ROLE_UNIFORM)
    return "a uniform is the same in every cell: copy it to a local variable, or make it `inout` or `atomic`";
  if (formal->role != ROLE_IN || (formal->mode == MODE_CELL_IN && !is_of_kernel))
    return NULL;
  return formal->key_type ? "it is an `in` parameter: declare it `atomic` to change it"
                          : "it is an `in` parameter: declare it `inout` to change it";
}

Symbol *declare_parameter(Checker *checker, const Node *declarator, const Formal *formal, bool is_of_kernel) {
  Symbol *symbol = new_symbol(checker->c, declarator, SYMBOL_PARAMETER);
  symbol->type = formal->type;
  symbol->key_type = formal->key_type;
  symbol->axes = formal->axes;
  symbol->is_image =
      checker->declarations->is_shader && read_image_type(child(declarator, 0)->name, &(ImageType){0});
  symbol->role = formal->role;
  symbol->mode = formal->mode;
  symbol->is_per_cell = is_of_kernel && mode_is_per_cell(formal->mode);
  if (why_read_only(formal, is_of_kernel))
    symbol->why_read_only = why_read_only(formal, is_of_kernel);
  if (declarator->name)
    declare_name(checker, declarator, (External){.variable = symbol});
  else if (is_of_kernel)
    fail(checker->c, declarator->at, NULL, "a kernel's parameter needs a name");
  return symbol;
}
