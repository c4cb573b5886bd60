// Calls. GLSL passes only copies, so a helper that takes memory by name is lowered once for each set of
// places that it is given. The indices on the way to those become parameters.
#include "compiler/lower/lowering.h"

#include "compiler/check/stand_in.h"

Inst *lower_swizzle(Lowering *l, Inst *value, const Expr *swizzle) {
  Inst *picked[4];
  for (uint32_t i = 0; i < type_components(swizzle->type); i++)
    picked[i] = build_extract(&l->scope.b, value, swizzle->components[i]);
  return build_construct(&l->scope.b, swizzle->type, picked);
}

// Only the components named are touched, because the others may belong to another cell.
Inst *read_target(Lowering *l, Target target) {
  Builder *b = &l->scope.b;
  const Type *fixed = fixed_array_at(target.place);
  if (fixed) {
    check_limit(l->unit->c, b->at, LIMIT_LOCAL_BYTES, fixed->size);
    Inst **elements = NEW_ARRAY(l->unit->c, Inst *, fixed->count);
    for (uint32_t i = 0; i < fixed->count; i++)
      elements[i] = build_load(b, build_part(b, target.place, i));
    return build_construct(b, fixed, elements);
  }
  if (!target.swizzle)
    return build_load(b, target.place);
  const Variable *root = root_of(target.place);
  if (root->storage != STORAGE_SHARED && (root->storage != STORAGE_RESOURCE || is_read_only(root)))
    return lower_swizzle(l, build_load(b, target.place), target.swizzle);
  Inst *picked[4];
  for (uint32_t i = 0; i < type_components(target.swizzle->type); i++)
    picked[i] = build_load(b, build_part(b, target.place, target.swizzle->components[i]));
  return build_construct(b, target.swizzle->type, picked);
}

void write_target(Lowering *l, Target target, Inst *value) {
  Builder *b = &l->scope.b;
  const Type *fixed = fixed_array_at(target.place);
  for (uint32_t i = 0; fixed && i < fixed->count; i++)
    build_store(b, build_part(b, target.place, i), build_extract(b, value, i));
  if (!fixed && !target.swizzle)
    build_store(b, target.place, value);
  for (uint32_t i = 0; target.swizzle && i < type_components(value->type); i++) {
    Inst *component = build_part(b, target.place, target.swizzle->components[i]);
    build_store(b, component, build_extract(b, value, i));
  }
}

static bool is_passed(const Inst *step, uint32_t operand) {
  return operand > 0 && !step->operands[0]->type->fields;
}

static void describe_place(Compilation *c, Text *key, const Inst *place) {
  if (place->kind == OP_VARIABLE) {
    // Any local of this type will do: it is copied in and out.
    if (place->variable->storage == STORAGE_LOCAL)
      text_add(c, key, " %p", (const void *)place->type);
    else
      text_add(c, key, " %u", place->id);
    return;
  }
  describe_place(c, key, place->operands[0]);
  text_add(c, key, "/%u.%u", place->count, is_passed(place, 1) ? 0 : place->operands[1]->id);
}

static void pass_indices(Compilation *c, InstList *arguments, Inst *place) {
  if (place->kind == OP_VARIABLE) {
    if (place->variable->storage == STORAGE_LOCAL)
      PUSH(c, *arguments, place);
    return;
  }
  pass_indices(c, arguments, place->operands[0]);
  for (uint32_t i = 0; i < place->count; i++)
    if (is_passed(place, i))
      PUSH(c, *arguments, place->operands[i]);
}

static Inst *add_reference(Lowering *l, const Symbol *formal, const Type *type) {
  Variable *variable = new_variable(l->unit, STORAGE_LOCAL, formal->name ? formal->name : "unnamed", type);
  variable->is_parameter = true;
  PUSH(l->unit->c, l->scope.function->parameters, variable->place);
  return variable->place;
}

// The same place as the callee sees it.
static Inst *receive_place(Lowering *l, const Symbol *formal, Inst *place) {
  if (place->kind == OP_VARIABLE)
    return place->variable->storage == STORAGE_LOCAL ? add_reference(l, formal, place->type) : place;
  Inst *operands[3] = {receive_place(l, formal, place->operands[0])};
  for (uint32_t i = 1; i < place->count; i++)
    operands[i] = is_passed(place, i) ? add_parameter(l->unit, l->scope.function, place->operands[i]->type)
                                      : place->operands[i];
  return build(&l->scope.b, place->kind, place->type, place->count, operands);
}

static void receive_value(Lowering *l, const Symbol *formal) {
  if (formal->mode != MODE_CELL_OUT) {
    declare_symbol(l, formal, add_parameter(l->unit, l->scope.function, formal->type), false);
    return;
  }
  Inst *place = add_reference(l, formal, formal->type);
  if (formal->role == ROLE_OUT)
    build_store(&l->scope.b, place, build_zero(&l->scope.b, formal->type));
  bind_symbol(l, formal, place);
}

Function *routine_instance(Lowering *l, const Routine *routine, Inst *const *named) {
  if (routine->external)
    return routine->external;
  Compilation *c = l->unit->c;
  Text key = {0};
  text_add(c, &key, "routine %p", (const void *)routine);
  for (uint32_t i = 0; named && i < routine->parameters.count; i++)
    if (named[i]) {
      text_add(c, &key, ",%u", i);
      describe_place(c, &key, named[i]);
    }
  Function *function = table_find(&l->unit->made, key.text, key.length);
  if (function)
    return function;
  if (!l->is_support) // the sets of places can multiply with each level of calls
    check_limit(c, routine->at, LIMIT_INLINED_OPERATIONS, l->unit->last_id);
  Scope outer = enter_function(l, routine->name, routine->at, routine->returns);
  l->scope.function->is_precise = routine->is_precise;
  l->unit->is_exact |= routine->is_precise;
  for (uint32_t i = 0; i < routine->parameters.count; i++) {
    const Symbol *formal = routine->parameters.items[i];
    if (named && named[i])
      bind_symbol(l, formal, receive_place(l, formal, named[i]));
    else
      receive_value(l, formal);
  }
  l->lower_body(l, routine->body);
  function = leave_function(l, outer);
  *slot_of(c, &l->unit->made, key.text, key.length) = function;
  return function;
}

static bool only_reads(const Expr *call, uint32_t i) {
  return mode_only_reads(call->routine->parameters.items[i]->mode);
}

// Whether another argument lies in the same variable, and one of the two is written.
static bool may_overlap(const Expr *call, const Target *arguments, uint32_t i) {
  for (uint32_t other = 0; other < call->operands.count; other++)
    if (other != i && is_place(arguments[other].place) &&
        root_of(arguments[other].place) == root_of(arguments[i].place) &&
        !(only_reads(call, i) && only_reads(call, other)))
      return true;
  return false;
}

// A copy of memory that other cells use would be written back over their work. Two scalars or vectors of one
// array are still copied, as in GLSL, since they may be the same one. A large value takes a loop to copy, so
// it goes by name wherever that cannot be seen.
static bool goes_by_name(const Expr *call, const Target *arguments, uint32_t i) {
  const Symbol *formal = call->routine->parameters.items[i];
  Inst *place = arguments[i].place;
  if (!is_place(place) || arguments[i].swizzle)
    return false;
  const Variable *root = root_of(place);
  if (is_out_of_reach(root))
    return type_is_large(place->type) && !root->is_parameter && !may_overlap(call, arguments, i);
  if (mode_is_by_name(formal->mode) || is_read_only(root))
    return true;
  return (place->type == formal->type || fixed_array_at(place)) && !root->is_global &&
         !(type_is_plain(place->type) && may_overlap(call, arguments, i));
}

static const Type *output_type(const Expr *call, uint32_t i) {
  if (!call->routine)
    return call->output_types[(call->builtin->outputs & ((1 << i) - 1)) != 0];
  const Symbol *formal = call->routine->parameters.items[i];
  return mode_is_by_name(formal->mode) ? NULL : formal->type;
}

static Inst *converted(Builder *b, Inst *value, const Type *type) {
  return value->type == type ? value : build_convert(b, value, type_scalar(type));
}

// The variable that stands in for a target during the call.
static Inst *copy_in(Lowering *l, const Expr *call, Target argument, uint32_t i) {
  Builder *b = &l->scope.b;
  const Type *type = output_type(call, i);
  if (!type)
    return build_temporary(b, is_place(argument.place) ? read_target(l, argument) : argument.place);
  if (!call->routine || call->routine->parameters.items[i]->role == ROLE_OUT)
    return new_variable(l->unit, STORAGE_LOCAL, "output", type)->place;
  return build_temporary(b, converted(b, read_target(l, argument), type));
}

// Lets a helper name a place of its caller's. An `out` starts zeroed, as its copy would.
static void lend(Builder *b, const Symbol *formal, Inst *place) {
  Variable *root = root_of(place);
  if (!is_out_of_reach(root))
    return;
  root->storage = STORAGE_PRIVATE;
  if (formal->mode == MODE_CELL_OUT && formal->role == ROLE_OUT)
    build_store(b, place, build_zero(b, place->type));
}

Inst *lower_call(Lowering *l, const Expr *call, const Target *arguments) {
  Compilation *c = l->unit->c;
  Builder *b = &l->scope.b;
  uint32_t count = call->operands.count;
  Inst **named = NEW_ARRAY(c, Inst *, count), **outputs = NEW_ARRAY(c, Inst *, count);
  InstList passed = {0};
  for (uint32_t i = 0; i < count; i++) {
    Mode mode = call->routine ? call->routine->parameters.items[i]->mode : MODE_NONE;
    Inst *argument = arguments[i].place;
    if (call->routine && goes_by_name(call, arguments, i)) {
      named[i] = argument;
      lend(b, call->routine->parameters.items[i], argument);
    } else if (is_place(argument) && mode == MODE_CELL_IN) {
      argument = read_target(l, arguments[i]);
    } else if (is_place(argument) || mode_is_by_name(mode)) {
      argument = copy_in(l, call, arguments[i], i);
      named[i] = mode_is_by_name(mode) ? argument : NULL;
      outputs[i] = mode != MODE_ARRAY_IN ? argument : NULL;
    }
    if (named[i])
      pass_indices(c, &passed, named[i]);
    else
      PUSH(c, passed, argument);
  }
  const Routine *routine =
      call->routine ? call->routine : library_stand_in(c, &l->unit->made, l->is_support, call);
  Inst *result = routine ? build_call(b, routine_instance(l, routine, named), passed.count, passed.items)
                         : lower_builtin(l, call, passed.items);
  for (uint32_t i = 0; i < count; i++) {
    const Type *wanted = arguments[i].swizzle ? arguments[i].swizzle->type : arguments[i].place->type;
    if (outputs[i])
      write_target(l, arguments[i], converted(b, build_load(b, outputs[i]), wanted));
  }
  return result;
}
