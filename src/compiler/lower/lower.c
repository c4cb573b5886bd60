// The kernel's parameters, and the way in for support code.
#include "compiler/lower/lowering.h"

static Resource *add_declared(Unit *unit, const Symbol *symbol) {
  bool has_brackets = mode_is_array(symbol->mode) || symbol->key_type;
  return add_resource(unit, symbol->at,
                      (Parameter){.name = symbol->name,
                                  .role = symbol->role,
                                  .mode = symbol->mode,
                                  .type = has_brackets ? symbol->type->element : symbol->type,
                                  .key_type = symbol->key_type,
                                  .axes = symbol->axes});
}

// The body takes its uniforms and its cell's elements as parameters, unless they are large.
static void receive(Lowering *l, const Symbol *symbol, Resource *resource) {
  Unit *unit = l->unit;
  bool is_large = type_is_large(symbol->type);
  if (mode_is_by_name(symbol->mode) || (symbol->mode == MODE_UNIFORM && is_large)) {
    bind_symbol(l, symbol, resource->memory->place);
  } else if (is_large) {
    resource->cell_copy = new_variable(unit, STORAGE_PRIVATE, symbol->name, symbol->type);
    bind_symbol(l, symbol, resource->cell_copy->place);
  } else if (symbol->mode == MODE_CELL_OUT) {
    Variable *variable = new_variable(unit, STORAGE_LOCAL, symbol->name, symbol->type);
    variable->is_parameter = true;
    PUSH(unit->c, unit->body->parameters, variable->place);
    bind_symbol(l, symbol, resource->received = variable->place);
  } else {
    resource->received = add_parameter(unit, unit->body, symbol->type);
    declare_symbol(l, symbol, resource->received, false);
  }
}

void lower_kernel(Unit *unit, const Routine *kernel) {
  Lowering *l = unit->lowering = NEW(unit->c, Lowering);
  *l = (Lowering){.unit = unit, .lower_body = lower_body, .lower_value = lower_value};
  unit->at = kernel->at;
  Signature *signature = unit->signature = NEW(unit->c, Signature);
  *signature =
      (Signature){.name = unit->interface ? unit->interface->name : kernel->name,
                  .parameters = NEW_ARRAY(unit->c, Parameter,
                                          unit->interface ? MAX_PARAMETERS : kernel->parameters.count),
                  .is_shader = unit->interface,
                  .is_reproducible = unit->options->reproducible};
  memcpy(signature->tile, kernel->tile, sizeof signature->tile);

  l->restart = new_function(unit, "restart", NULL);
  l->restart->is_support = false;
  Scope outer = enter_function(l, kernel->name, kernel->at, NULL);
  unit->body = l->scope.function;
  unit->body->is_precise = kernel->is_precise;
  unit->is_exact |= kernel->is_precise;
  for (uint32_t i = 0; i < kernel->parameters.count; i++)
    receive(l, kernel->parameters.items[i], add_declared(unit, kernel->parameters.items[i]));
  build_call(&l->scope.b, l->restart, 0, NULL);
  lower_body(l, kernel->body);
  leave_function(l, outer);

  signature->whole_tiles |= unit->has_barriers || unit->uses_subgroups;
  signature->tiled |= signature->whole_tiles;
  l->is_support = true;
}

Function *lower_support_routine(Unit *unit, const Routine *routine) {
  return routine_instance(unit->lowering, routine, NULL);
}

Variable *lower_support_variable(Unit *unit, const Symbol *symbol) {
  return symbol_binding(unit->lowering, symbol)->variable;
}
