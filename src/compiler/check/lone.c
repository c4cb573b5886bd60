// An expression that stands by itself, among names that the host gives.
#include "compiler/check/internal.h"

static const Expr *loose_value(Compilation *c, const FreeName *name, Position at) {
  const Type *scalar = type_component(name->type);
  const Constant *parts[4];
  bool fit_int = true;
  for (uint32_t i = 0; i < type_components(name->type); i++) {
    parts[i] = constant_scalar(c, scalar, name->parts[i]);
    fit_int &= scalar == TYPE_INT64 && type_holds(TYPE_INT, name->parts[i].integer);
  }
  if (name->type == TYPE_INT64) {
    Expr *whole = loose_integer(c, at, name->parts[0].integer, false);
    whole->is_from_host = true;
    return whole;
  }
  const Constant *exact = constant_of_components(c, name->type, parts);
  const Type *usual = scalar == TYPE_DOUBLE ? TYPE_FLOAT : fit_int ? TYPE_INT : scalar;
  Expr *value = constant_expr(c, at, constant_convert(c, exact, type_with_scalar(name->type, usual)));
  if (scalar == TYPE_DOUBLE) {
    value->looseness = LOOSE_REAL;
    value->exact = exact;
  }
  return value;
}

static void declare_free_name(Checker *checker, const FreeName *name, Position at) {
  External meaning = {0};
  if (name->is_constant) {
    meaning.value = loose_value(checker->c, name, at);
  } else {
    meaning.variable = NEW(checker->c, Symbol);
    *meaning.variable = (Symbol){
        .kind = SYMBOL_LOCAL, .name = name->name, .at = at, .type = name->type, .external = (void *)name};
  }
  declare_name(checker, &(Node){.name = name->name, .at = at}, meaning);
}

const Expr *check_lone_expression(Compilation *c, Declarations *declarations, const Node *node,
                                  const FreeName *names, uint32_t name_count, const Type *type,
                                  bool converts) {
  Checker *checker = new_checker(c, declarations, true);
  checker->has_free_names = true;
  for (uint32_t i = 0; i < name_count; i++)
    declare_free_name(checker, &names[i], (Position){0});
  Expr *value = check_value(checker, node);
  if (!type && value->type->shape == SHAPE_ARRAY)
    fail_as(c, ERROR_ARGUMENT, value->at, "pick one of its elements", "a vec cannot hold %s",
            value->type->name);
  if (!type)
    return value;
  if (converts && type->shape != SHAPE_STRUCT)
    return finish_construct(c, new_expr(c, EXPR_CONSTRUCT, value->at, NULL, value, NULL), type);
  if (type != TYPE_BOOL && !converts && value_rank(value, type) == RANK_NONE)
    fail(c, value->at,
         format(c, "give the type of the result, as in v:map(\"...\", \"%s\")", value->type->name),
         "cannot convert from '%s' to '%s'", value->type->name, type->name);
  return type == TYPE_BOOL ? as_condition(c, value) : convert_implicitly(c, value, type, "");
}
