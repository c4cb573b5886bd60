// What names stand for.
#include "compiler/lower/lowering.h"

void bind_symbol(Lowering *l, const Symbol *symbol, Inst *inst) {
  *slot_of(l->unit->c, &l->bindings, (const void *)&symbol, sizeof(Symbol *)) = inst;
}

Scope enter_function(Lowering *l, const char *name, Position at, const Type *returns) {
  Scope outer = l->scope;
  Function *function = new_function(l->unit, name, returns);
  function->at = at;
  function->is_support = l->is_support;
  l->scope = (Scope){.b = builder_in(l->unit, function), .function = function};
  return outer;
}

Function *leave_function(Lowering *l, Scope outer) {
  Function *function = l->scope.function;
  // A faulty cell can leave a loop that otherwise only `return` ends.
  if (function->returns && !(function->body->last && function->body->last->kind == OP_RETURN))
    build_return(&l->scope.b, build_zero(&l->scope.b, function->returns));
  l->scope = outer;
  return function;
}

static Variable *variable_for(Lowering *l, Storage storage, const Symbol *symbol) {
  Variable *variable = new_variable(l->unit, storage, symbol->name ? symbol->name : "unnamed", symbol->type);
  variable->at = symbol->at;
  return variable;
}

static Inst *make_shared(Lowering *l, const Symbol *symbol) {
  Unit *unit = l->unit;
  Variable *variable = variable_for(l, STORAGE_SHARED, symbol);
  if (l->is_support)
    return variable->place;
  variable->is_volatile = symbol->is_volatile;
  unit->signature->whole_tiles = true;
  PUSH(unit->c, unit->shared, variable);
  if (symbol->is_atomic) {
    Resource *resource = make_shared_atomic(unit, variable);
    PUSH(unit->c, unit->resources, resource);
  }
  return variable->place;
}

// A user's global starts afresh in each cell, after those that its value needs. Support code's last
// throughout.
static Inst *make_global(Lowering *l, const Symbol *symbol) {
  const Expr *initializer = symbol->initializer;
  const Constant *known = initializer ? initializer->constant : constant_zero(l->unit->c, symbol->type);
  if (known && !symbol->is_written && !l->is_support)
    return constant_inst(l->unit, known);
  Variable *variable = variable_for(l, STORAGE_PRIVATE, symbol);
  variable->is_global = true;
  if (l->is_support) {
    variable->value = known;
    return variable->place;
  }
  Scope outer = enter_function(l, "start", symbol->at, NULL);
  l->scope.function->local_bytes = symbol->type->size;
  l->scope.function->is_precise = symbol->is_precise;
  Inst *value = known ? constant_inst(l->unit, known) : l->lower_value(l, initializer);
  build_store(&l->scope.b, variable->place, value);
  Function *start = leave_function(l, outer);
  Builder restart = builder_in(l->unit, l->restart);
  build_call(&restart, start, 0, NULL);
  return variable->place;
}

Inst *symbol_binding(Lowering *l, const Symbol *symbol) {
  if (symbol->kind == SYMBOL_EXTERNAL)
    return ((Variable *)symbol->external)->place;
  Inst *bound = table_find(&l->bindings, (const void *)&symbol, sizeof(Symbol *));
  if (symbol->kind == SYMBOL_MEMBER) {
    bound = bound ? bound : make_member(l, symbol);
    bind_symbol(l, symbol, bound);
    return member_place(l, symbol, bound);
  }
  if (bound)
    return bound;
  if (symbol->kind != SYMBOL_SHARED && symbol->kind != SYMBOL_GLOBAL)
    fail_internally(l->unit->c, "'%s' is used before it is declared", symbol->name);
  bound = symbol->kind == SYMBOL_SHARED ? make_shared(l, symbol) : make_global(l, symbol);
  bind_symbol(l, symbol, bound);
  return bound;
}

static bool has_array(const Type *type) {
  for (uint32_t i = 0; type->fields && i < type->count; i++)
    if (has_array(type->fields[i].type))
      return true;
  return type->shape == SHAPE_ARRAY;
}

void declare_symbol(Lowering *l, const Symbol *symbol, Inst *value, bool needs_variable) {
  // Only a variable can be indexed, so a value would be copied to one for each index.
  bool is_indexed = value->kind != OP_CONSTANT && (has_array(symbol->type) || type_is_large(symbol->type));
  if (needs_variable || symbol->is_written || is_indexed) {
    Variable *variable = variable_for(l, STORAGE_LOCAL, symbol);
    l->scope.function->local_bytes += symbol->type->size;
    check_limit(l->unit->c, symbol->at, LIMIT_LOCAL_BYTES, l->scope.function->local_bytes);
    build_store(&l->scope.b, variable->place, value);
    value = variable->place;
  }
  bind_symbol(l, symbol, value);
}

Inst *lower_fact(Lowering *l, const Expr *expr) {
  Unit *unit = l->unit;
  Signature *signature = unit->signature;
  Fact fact = expr->fact == FACT_GLOBAL_ID ? FACT_POSITION : expr->fact;
  signature->names_position |= fact == FACT_POSITION;
  signature->names_rows |= fact == FACT_INSIDE ? !(expr->position & 1) : type_components(expr->type) == 3;
  signature->tiled |= expr->fact >= FACT_GLOBAL_ID;
  unit->uses_subgroups |= fact >= FACT_SUBGROUP;
  if (fact == FACT_INSIDE) {
    signature->in_bounds_axes |= expr->position;
    return fact_inst(unit, fact, expr->position, TYPE_BOOL);
  }
  if (fact == FACT_SUBGROUP_MASK) {
    Variable **input = (Variable **)made_once(unit, "%s", expr->text);
    *input = *input ? *input : new_variable(unit, STORAGE_INPUT, expr->text, expr->type);
    return build_load(&l->scope.b, (*input)->place);
  }
  Inst *axes[3];
  for (uint32_t axis = 0; axis < type_components(expr->type); axis++) {
    Inst *value = fact_inst(unit, fact, axis, fact >= FACT_SUBGROUP ? TYPE_UINT : TYPE_INT);
    axes[axis] = build_convert(&l->scope.b, value, type_component(expr->type));
  }
  return build_construct(&l->scope.b, expr->type, axes);
}
