// The kernel's parameters, and the way in for support code.
#include "compiler/lower/lowering.h"

static Inst *length_inst(Unit *unit, const Resource *resource, uint32_t position) {
  Inst *length = new_inst(unit, OP_LENGTH, TYPE_INT, 0, NULL);
  length->variable = resource->memory;
  length->position = position;
  return length;
}

static Resource *add_resource(Unit *unit, const Symbol *symbol, Parameter *parameter) {
  Mode mode = symbol->mode;
  bool has_brackets = mode_is_array(mode) || symbol->key_type;
  *parameter = (Parameter){.name = symbol->name,
                           .role = symbol->role,
                           .mode = mode,
                           .type = has_brackets ? symbol->type->element : symbol->type,
                           .key_type = symbol->key_type,
                           .axes = symbol->axes};
  Resource *resource = NEW(unit->c, Resource);
  *resource = (Resource){.parameter = parameter, .at = symbol->at, .number = unit->resources.count};
  const Type *type = mode_is_per_cell(mode) ? array_of(unit->c, symbol->type, 0) : symbol->type;
  resource->memory =
      new_variable(unit, mode == MODE_UNIFORM ? STORAGE_ARGUMENTS : STORAGE_RESOURCE, symbol->name, type);
  resource->memory->resource = resource;
  resource->length = length_inst(unit, resource, 0);
  for (uint32_t axis = 0; axis < symbol->axes; axis++)
    resource->sides[axis] = length_inst(unit, resource, axis + 1);
  PUSH(unit->c, unit->resources, resource);
  return resource;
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
  Parameter *parameters = NEW_ARRAY(unit->c, Parameter, kernel->parameters.count);
  Signature *signature = unit->signature = NEW(unit->c, Signature);
  *signature = (Signature){.name = kernel->name,
                           .parameter_count = kernel->parameters.count,
                           .parameters = parameters,
                           .is_reproducible = unit->options->reproducible};
  memcpy(signature->tile, kernel->tile, sizeof signature->tile);

  l->restart = new_function(unit, "restart", NULL);
  l->restart->is_support = false;
  Scope outer = enter_function(l, kernel->name, kernel->at, NULL);
  unit->body = l->scope.function;
  unit->body->is_precise = kernel->is_precise;
  unit->is_exact |= kernel->is_precise;
  for (uint32_t i = 0; i < kernel->parameters.count; i++)
    receive(l, kernel->parameters.items[i], add_resource(unit, kernel->parameters.items[i], &parameters[i]));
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
