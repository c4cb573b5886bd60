// In a shader, an atomic function takes any number in a buffer or in shared memory. A *leaf* is all the
// scalars of a variable that the same fields lead to. One that such a function touches becomes an array of
// atomics, and its plain reads and writes become atomic too. The other leaves stay as they are.
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"

typedef struct {
  Unit *unit;
  uint32_t is_plain; // the mark of the variables that keep some plain access
} Leaves;

// Indices play no part, so an array has the key of its elements.
static const char *key_of(Compilation *c, const Inst *place) {
  if (place->kind == OP_VARIABLE)
    return format(c, "%u", place->variable->id);
  const char *outer = key_of(c, place->operands[0]);
  return is_field(place) ? format(c, "%s.%d", outer, (int)place->operands[1]->constant->number.integer)
                         : outer;
}

static void **holds_leaf(Unit *unit, const Inst *place) {
  return made_once(unit, "holds a leaf %s", key_of(unit->c, place));
}

static bool is_atomic_within(Unit *unit, const Inst *place) {
  bool is_volatile = root_of(place)->is_volatile && place->type->alignment >= 4;
  return is_volatile || *holds_leaf(unit, place);
}

static bool is_in_memory(const Inst *inst) {
  bool is_access = inst->kind == OP_LOAD || inst->kind == OP_STORE || inst->kind == OP_ATOMIC;
  Storage storage = is_access ? root_of(inst->operands[0])->storage : STORAGE_LOCAL;
  return storage == STORAGE_SHARED || storage == STORAGE_RESOURCE;
}

// How many of the leaf's scalars are in each element of a parameter, or in a shared variable.
static uint32_t count_within(const Inst *place) {
  if (place->kind == OP_VARIABLE)
    return 1;
  uint32_t own = is_field(place) ? 1 : place->operands[0]->type->count;
  return count_within(place->operands[0]) * (own ? own : 1);
}

static void add_strides(Compilation *c, Resource *leaf, const Inst *place) {
  if (place->kind == OP_VARIABLE)
    return;
  add_strides(c, leaf, place->operands[0]);
  if (is_field(place))
    leaf->first_offset +=
        stored_type(place->operands[0])->fields[place->operands[1]->constant->number.integer].offset;
  else
    PUSH(c, leaf->strides, ((Spacing){place->operands[0]->type->count, stored_type(place)->size}));
}

static Variable *parameter_leaf(Unit *unit, const Inst *place) {
  Resource *whole = root_of(place)->resource;
  Parameter parameter = *whole->parameter;
  parameter.role = ROLE_ATOMIC;
  parameter.mode = MODE_ATOMIC_ARRAY;
  if (parameter.type == place->type) {
    *whole->parameter = parameter;
    return whole->memory;
  }
  parameter.type = place->type;
  parameter.whole = whole->parameter;
  parameter.scalars_each = count_within(place);
  const char *fields = "";
  for (const Inst *step = place; step->kind == OP_PART; step = step->operands[0])
    if (is_field(step))
      fields =
          format(unit->c, ".%s%s",
                 step->operands[0]->type->fields[step->operands[1]->constant->number.integer].name, fields);
  parameter.name = format(unit->c, "%s%s", parameter.name, fields);
  Resource *leaf = add_resource(unit, whole->at, parameter);
  leaf->is_aliased = whole->is_aliased;
  add_strides(unit->c, leaf, place);
  return leaf->memory;
}

static Variable *shared_leaf(Unit *unit, const Inst *place) {
  Variable *whole = root_of(place), *leaf = whole;
  if (type_innermost(whole->type, NULL) != place->type) {
    leaf =
        new_variable(unit, STORAGE_SHARED, whole->name, array_of(unit->c, place->type, count_within(place)));
    leaf->at = whole->at;
    PUSH(unit->c, unit->shared, leaf);
  }
  make_shared_atomic(unit, leaf);
  return leaf;
}

static Inst *flat_index(Builder *b, const Inst *place) {
  if (place->kind == OP_VARIABLE)
    return build_zero(b, TYPE_INT);
  Inst *outer = flat_index(b, place->operands[0]);
  if (is_field(place))
    return outer;
  return build_binary(b, OPERATOR_ADD,
                      build_with(b, OPERATOR_MULTIPLY, outer, place->operands[0]->type->count),
                      build_convert(b, place->operands[1], TYPE_INT));
}

// The atomic that takes the place of a scalar.
static Inst *leaf_place(Builder *b, Inst *place) {
  Unit *unit = b->unit;
  Variable **leaf = (Variable **)made_once(unit, "leaf %s", key_of(unit->c, place));
  if (!*leaf)
    *leaf =
        root_of(place)->storage == STORAGE_SHARED ? shared_leaf(unit, place) : parameter_leaf(unit, place);
  if (*leaf == root_of(place))
    return place;
  return build(b, OP_PART, place->type, INSTS((*leaf)->place, flat_index(b, place), build_fits(b, place)));
}

// A load if `stored` is NULL.
static Inst *access(Builder *b, const Leaves *leaves, Inst *place, Inst *stored) {
  const Type *type = place->type;
  if (!is_atomic_within(b->unit, place)) {
    root_of(place)->mark = leaves->is_plain;
    return stored ? build(b, OP_STORE, NULL, INSTS(place, stored)) : build_load(b, place);
  }
  if (type->shape == SHAPE_SCALAR) {
    Inst *atomic =
        build(b, OP_ATOMIC, stored ? NULL : type, stored ? 2 : 1, (Inst *[]){leaf_place(b, place), stored});
    atomic->op = stored ? ATOMIC_STORE : ATOMIC_LOAD;
    return atomic;
  }
  Inst **parts = NEW_ARRAY(b->unit->c, Inst *, type->count);
  for (uint32_t i = 0; i < type->count; i++) {
    check_limit(b->unit->c, b->at, LIMIT_INLINED_OPERATIONS, b->unit->last_id);
    parts[i] = access(b, leaves, build_part(b, place, i), stored ? build_extract(b, stored, i) : NULL);
  }
  return stored ? NULL : build_construct(b, type, parts);
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  const Leaves *leaves = data;
  if (!is_in_memory(inst))
    return inst;
  Inst *place = inst->operands[0];
  if (inst->kind == OP_ATOMIC)
    inst->operands[0] = leaf_place(b, place);
  else if (!is_atomic_within(b->unit, place))
    root_of(place)->mark = leaves->is_plain;
  else
    return access(b, leaves, place, inst->kind == OP_STORE ? inst->operands[1] : NULL);
  return inst;
}

void separate_leaves(Unit *unit) {
  if (!unit->interface)
    return;
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      for (Inst *place = inst->kind == OP_ATOMIC ? inst->operands[0] : NULL; place;
           place = first_operand(place))
        *holds_leaf(unit, place) = unit;
  Leaves leaves = {unit, new_mark(unit)};
  rewrite_functions(unit, functions, rewrite, &leaves);

  for (uint32_t i = 0; i < unit->resources.count; i++)
    unit->reads_aliases |=
        unit->resources.items[i]->is_aliased && unit->resources.items[i]->memory->mark == leaves.is_plain;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < unit->shared.count; i++) {
    Variable *variable = unit->shared.items[i];
    if (variable->resource)
      PUSH(unit->c, unit->resources, variable->resource);
    if (variable->resource || variable->mark == leaves.is_plain)
      unit->shared.items[kept++] = variable;
  }
  unit->shared.count = kept;
}
