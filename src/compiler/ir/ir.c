#include "compiler/ir/ir.h"

#include <stdarg.h>
#include <stdio.h>

#define OP_ROW(name, class, operands) {#name, CLASS_##class, operands},
const OpInfo OP_INFO[OP_COUNT] = {OPS(OP_ROW)};

const ParameterShape *shape_of(const Unit *unit, const Resource *resource) {
  static const ParameterShape AS_WRITTEN = {.strategy = STRATEGY_DIRECT};
  return is_shared_atomic(resource) ? &AS_WRITTEN : &unit->shape->parameters[resource->number];
}

bool has_native_add(const Unit *unit, const Type *scalar, bool is_shared) {
  Feature feature = scalar == TYPE_FLOAT
                        ? (is_shared ? FEATURE_SHARED_FLOAT_ATOMIC_ADD : FEATURE_FLOAT_ATOMIC_ADD)
                    : is_shared ? FEATURE_SHARED_DOUBLE_ATOMIC_ADD
                                : FEATURE_DOUBLE_ATOMIC_ADD;
  return scalar->number == NUMBER_FLOAT && !unit->options->emulate && unit->device->features[feature];
}

void **made_once(Unit *unit, const char *key, ...) {
  char text[128];
  va_list values;
  va_start(values, key);
  int length = vsnprintf(text, sizeof text, key, values);
  va_end(values);
  if (length >= (int)sizeof text)
    fail_internally(unit->c, "the key '%s' is too long", key);
  void **slot = slot_of(unit->c, &unit->made, text, length);
  if (!*slot)
    *slot = NEW(unit->c, void *);
  return *slot;
}

Fault *new_fault(Unit *unit, ErrorKind kind, Position at, const char *text, const char *hint) {
  Fault *fault = NEW(unit->c, Fault);
  *fault = (Fault){kind, at, text, hint, 0};
  return fault;
}

char *without_controls(char *text) {
  for (char *next = text; *next; next++)
    *next = (char)((unsigned char)*next < ' ' ? ' ' : *next);
  return text;
}

uint32_t site_of(Unit *unit, Fault *fault) {
  if (fault->site)
    return fault->site;
  Compilation *c = unit->c;
  const char *place =
      fault->at.file && fault->at.file->is_placeless
          ? ""
          : format(c, "\n  at %s: %s", without_controls(format(c, "%s", position_place(c, fault->at))),
                   position_line(c, fault->at));
  const char *text = format(c, "%s: %s%s%s%s", unit->signature->name, fault->text, place,
                            fault->hint ? "\nhint: " : "", fault->hint ? fault->hint : "");
  PUSH(c, unit->sites, ((Site){fault->kind, text}));
  check_limit(c, fault->at, LIMIT_CHECKS, unit->sites.count);
  return fault->site = unit->sites.count;
}

Variable *new_variable(Unit *unit, Storage storage, const char *name, const Type *type) {
  Variable *variable = NEW(unit->c, Variable);
  *variable =
      (Variable){.name = name, .type = type, .storage = storage, .id = ++unit->last_id, .at = unit->at};
  variable->place = new_inst(unit, OP_VARIABLE, type, 0, NULL);
  variable->place->variable = variable;
  return variable;
}

static Inst *length_inst(Unit *unit, const Resource *resource, uint32_t position) {
  Inst *length = new_inst(unit, OP_LENGTH, TYPE_INT, 0, NULL);
  length->variable = resource->memory;
  length->position = position;
  return length;
}

Resource *add_resource(Unit *unit, Position at, Parameter parameter) {
  Signature *signature = unit->signature;
  check_limit(unit->c, at, LIMIT_PARAMETERS, signature->parameter_count + 1);
  Resource *resource = NEW(unit->c, Resource);
  *resource = (Resource){.parameter = (Parameter *)&signature->parameters[signature->parameter_count],
                         .at = at,
                         .number = signature->parameter_count};
  signature->parameter_count++;
  *resource->parameter = parameter;
  bool has_elements = mode_is_per_cell(parameter.mode) || mode_is_array(parameter.mode) || parameter.key_type;
  resource->memory =
      new_variable(unit, parameter.mode == MODE_UNIFORM ? STORAGE_ARGUMENTS : STORAGE_RESOURCE,
                   parameter.name, has_elements ? array_of(unit->c, parameter.type, 0) : parameter.type);
  resource->memory->resource = resource;
  resource->length = length_inst(unit, resource, 0);
  for (uint32_t axis = 0; axis < parameter.axes; axis++)
    resource->sides[axis] = length_inst(unit, resource, axis + 1);
  PUSH(unit->c, unit->resources, resource);
  return resource;
}

Resource *make_shared_atomic(Unit *unit, Variable *variable) {
  Resource *resource = variable->resource = NEW(unit->c, Resource);
  *resource = (Resource){.parameter = NEW(unit->c, Parameter), .at = variable->at, .memory = variable};
  *resource->parameter =
      (Parameter){.name = variable->name, .mode = MODE_ATOMIC, .type = type_innermost(variable->type, NULL)};
  return resource;
}

Function *new_function(Unit *unit, const char *name, const Type *returns) {
  Function *function = NEW(unit->c, Function);
  *function = (Function){.name = name,
                         .id = ++unit->last_id,
                         .at = unit->at,
                         .returns = returns,
                         .body = NEW(unit->c, Block),
                         .is_support = true};
  return function;
}

Inst *add_parameter(Unit *unit, Function *function, const Type *type) {
  Inst *parameter = new_inst(unit, OP_PARAMETER, type, 0, NULL);
  PUSH(unit->c, function->parameters, parameter);
  return parameter;
}

Inst *new_inst(Unit *unit, Op kind, const Type *type, uint32_t count, Inst *const *operands) {
  Inst *inst = NEW(unit->c, Inst);
  *inst = (Inst){.kind = kind, .id = ++unit->last_id, .type = type, .at = unit->at, .count = count};
  if (count > 0)
    inst->operands = memcpy(NEW_ARRAY(unit->c, Inst *, count), operands, count * sizeof(Inst *));
  for (int i = 0; i < count_blocks(inst); i++) {
    inst->inner[i] = NEW(unit->c, Block);
    inst->inner[i]->owner = inst;
  }
  return inst;
}

Inst *first_operand(const Inst *inst) {
  return inst->count > 0 ? inst->operands[0] : NULL;
}

// Equal scalars are one instruction, so that equal expressions on them can be found.
Inst *constant_inst(Unit *unit, const Constant *constant) {
  bool is_scalar = constant->type->shape == SHAPE_SCALAR;
  const uint64_t key[] = {0, (uintptr_t)constant->type,
                          is_scalar ? (uint64_t)constant->number.integer : (uintptr_t)constant->parts};
  void **slot = slot_of(unit->c, &unit->made, key, sizeof key);
  if (!*slot) {
    Inst *inst = *slot = new_inst(unit, OP_CONSTANT, constant->type, 0, NULL);
    inst->constant = constant;
  }
  return *slot;
}

Inst *table_of(Unit *unit, const Inst *constant) {
  Variable **table = (Variable **)made_once(unit, "table %u", constant->id);
  if (!*table) {
    *table = new_variable(unit, STORAGE_TABLE, "table", constant->type);
    (*table)->value = constant->constant;
  }
  return (*table)->place;
}

Inst *fact_inst(Unit *unit, Fact fact, uint32_t axis, const Type *type) {
  Inst **made = (Inst **)made_once(unit, "fact %d %u", fact, axis);
  if (!*made) {
    *made = new_inst(unit, OP_FACT, type, 0, NULL);
    (*made)->op = fact;
    (*made)->position = axis;
  }
  return *made;
}

void insert_inst(Block *block, Inst *before, Inst *inst) {
  inst->block = block;
  inst->next = before;
  inst->previous = before ? before->previous : block->last;
  *(inst->previous ? &inst->previous->next : &block->first) = inst;
  *(before ? &before->previous : &block->last) = inst;
}

void remove_inst(Inst *inst) {
  *(inst->previous ? &inst->previous->next : &inst->block->first) = inst->next;
  *(inst->next ? &inst->next->previous : &inst->block->last) = inst->previous;
  inst->block = NULL;
}

bool lies_within(const Inst *inst, const Inst *owner) {
  for (const Block *block = inst->block; block && block->owner; block = block->owner->block)
    if (block->owner == owner)
      return true;
  return false;
}
