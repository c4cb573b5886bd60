// Gives each large value a variable to live in, and copies it in loops. A function takes and returns them
// through variables of its own, which is enough where nothing is recursive.
#include "compiler/passes/passes.h"

typedef struct {
  InstList parameters; // as they were, with each large one replaced by the place of its variable
  Inst *result;
} Homes;

static Homes *homes_of(Unit *unit, const Function *function) {
  Homes **homes = (Homes **)made_once(unit, "homes %u", function->id);
  return *homes = *homes ? *homes : NEW(unit->c, Homes);
}

static Inst *part_of(Builder *b, Inst *from, uint32_t position) {
  return from ? build_part(b, from, position) : NULL;
}

// From another place, or with NULL from zero.
static void copy_place(Builder *b, Inst *to, Inst *from) {
  enum { MOST_SCALARS_AT_ONCE = 16 };
  const Type *type = to->type;
  if (type->size / type->grain <= MOST_SCALARS_AT_ONCE) {
    build_store(b, to, from ? build_load(b, from) : build_zero(b, type));
  } else if (type->element) {
    Inst *i;
    Builder body = build_for(b, build_uint(b, 0), type->count, 1, &i);
    i->control = CONTROL_DONT_UNROLL;
    Inst *element = build_element(&body, to, i);
    copy_place(&body, element, from ? build_element(&body, from, i) : NULL);
  } else {
    for (uint32_t i = 0; i < type->count; i++) {
      Inst *field = build_part(b, to, i);
      copy_place(b, field, part_of(b, from, i));
    }
  }
}

// By now a large value is a constant, or has been replaced by the place where it lies.
static void assign(Builder *b, Inst *to, Inst *value) {
  if (!type_is_large(to->type))
    build_store(b, to, value);
  else if (value->kind == OP_CONSTANT)
    copy_place(b, to, value->constant->parts ? table_of(b->unit, value) : NULL);
  else
    copy_place(b, to, value);
}

// What lies at a place that may change: a copy, unless the next instruction is all that needs it.
static Inst *snapshot(Builder *b, const Inst *inst, Inst *place) {
  const Inst *next = inst->next;
  if (inst->uses == 0)
    return NULL;
  if (inst->uses == 1 && next && (next->kind == OP_STORE || next->kind == OP_RETURN || next->kind == OP_CALL))
    for (uint32_t i = 0; i < next->count; i++)
      if (next->operands[i] == inst)
        return place;
  Inst *copy = new_variable(b->unit, STORAGE_LOCAL, "large", inst->type)->place;
  copy_place(b, copy, place);
  return copy;
}

static Inst *rewrite_call(Builder *b, Inst *call) {
  const Homes *homes = homes_of(b->unit, call->function);
  if (homes->parameters.count == call->function->parameters.count && !homes->result)
    return call;
  InstList passed = {0};
  for (uint32_t i = 0; i < call->count; i++) {
    if (type_is_large(call->operands[i]->type))
      assign(b, homes->parameters.items[i], call->operands[i]);
    else
      PUSH(b->unit->c, passed, call->operands[i]);
  }
  Inst *result = build_call(b, call->function, passed.count, passed.items);
  for (uint32_t i = 0; i < call->count; i++) {
    Inst *home = homes->parameters.items[i];
    if (type_is_large(home->type) && home->variable->is_parameter)
      copy_place(b, call->operands[i], home);
  }
  return homes->result ? snapshot(b, call, homes->result) : result;
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  const Homes *own = data;
  Inst *first = first_operand(inst);
  if (inst->kind == OP_CALL)
    return rewrite_call(b, inst);
  if (inst->kind == OP_CONSTRUCT && type_is_large(inst->type)) {
    Inst *home = new_variable(b->unit, STORAGE_LOCAL, "large", inst->type)->place;
    for (uint32_t i = 0; i < inst->count; i++)
      assign(b, build_part(b, home, i), inst->operands[i]);
    return home;
  }
  if (!first || !type_is_large(first->type))
    return inst;
  switch (inst->kind) {
  case OP_LOAD:
    return snapshot(b, inst, first);
  case OP_STORE:
    assign(b, first, inst->operands[1]);
    return NULL;
  case OP_EXTRACT:
    if (first->kind == OP_CONSTANT)
      return build_extract(b, first, inst->position);
    first = build_part(b, first, inst->position);
    return type_is_large(inst->type) ? first : build_load(b, first);
  case OP_RETURN:
    assign(b, own->result, first);
    build_return(b, NULL);
    return NULL;
  default:
    return inst;
  }
}

// A parameter that is only copied to a variable may as well live in that.
static Inst *home_of(Unit *unit, const Function *function, const Inst *parameter) {
  Inst *store = function->body->first;
  while (store && store->kind == OP_STORE && store->operands[1] != parameter)
    store = store->next;
  Variable *copy = store && store->kind == OP_STORE && store->operands[0]->kind == OP_VARIABLE
                       ? store->operands[0]->variable
                       : NULL;
  if (parameter->uses != 1 || !copy || copy->storage > STORAGE_PRIVATE || copy->is_global ||
      copy->is_parameter)
    return new_variable(unit, STORAGE_PRIVATE, "given", parameter->type)->place;
  remove_inst(store);
  copy->storage = STORAGE_PRIVATE;
  return copy->place;
}

static Homes *give_homes(Unit *unit, Function *function) {
  Homes *homes = homes_of(unit, function);
  homes->parameters = function->parameters;
  function->parameters = (InstList){0};
  for (uint32_t i = 0; i < homes->parameters.count; i++) {
    Inst *parameter = homes->parameters.items[i];
    if (!type_is_large(parameter->type))
      PUSH(unit->c, function->parameters, parameter);
    else if (parameter->kind == OP_VARIABLE)
      parameter->variable->storage = STORAGE_PRIVATE;
    else
      homes->parameters.items[i] = parameter->replacement = home_of(unit, function, parameter);
  }
  if (type_is_large(function->returns)) {
    homes->result = new_variable(unit, STORAGE_PRIVATE, "result", function->returns)->place;
    function->returns = NULL;
  }
  return homes;
}

void move_large_values(Unit *unit) {
  FunctionList functions = all_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++) {
    Function *function = functions.items[i];
    for (uint32_t j = 0; j < function->parameters.count; j++)
      function->parameters.items[j]->uses = 0;
    count_uses(function);
    rewrite_block(unit, function->body, rewrite, give_homes(unit, function));
  }
}
