// Gives each field of a shared atomic that is used by its fields a shared atomic of its own, since shared
// memory cannot be viewed as several types.
#include "compiler/passes/passes.h"

static const Type *with_innermost(Compilation *c, const Type *type, const Type *innermost) {
  return type->shape == SHAPE_ARRAY ? array_of(c, with_innermost(c, type->element, innermost), type->count)
                                    : innermost;
}

static Variable *field_variable(Builder *b, Variable *whole, Inst *field) {
  Unit *unit = b->unit;
  const char *name = "";
  for (const Inst *step = field; is_field(step); step = step->operands[0])
    name = format(unit->c, "_%d%s", (int)step->operands[1]->constant->number.integer, name);
  Variable **made = (Variable **)made_once(unit, "field %u%s", whole->id, name);
  if (!*made) {
    *made =
        new_variable(unit, STORAGE_SHARED, whole->name, with_innermost(unit->c, whole->type, field->type));
    (*made)->at = whole->at;
    Resource *resource = make_shared_atomic(unit, *made);
    PUSH(unit->c, unit->shared, *made);
    PUSH(unit->c, unit->resources, resource);
  }
  return *made;
}

static Inst *indexed_alike(Builder *b, Variable *variable, Inst *place) {
  if (place->kind == OP_VARIABLE)
    return variable->place;
  Inst *outer = indexed_alike(b, variable, place->operands[0]);
  return build(b, OP_PART, outer->type->element, place->count,
               (Inst *[]){outer, place->operands[1], place->operands[place->count - 1]});
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  Inst *place = inst->kind == OP_ATOMIC ? inst->operands[0] : NULL;
  if (place && is_field(place) && root_of(place)->storage == STORAGE_SHARED) {
    root_of(place)->resource->has_fields = true;
    inst->operands[0] = indexed_alike(b, field_variable(b, root_of(place), place), without_fields(place));
  }
  return inst;
}

void split_shared_fields(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
  uint32_t count = 0;
  for (uint32_t i = 0; i < unit->shared.count; i++)
    if (!unit->shared.items[i]->resource || !unit->shared.items[i]->resource->has_fields)
      unit->shared.items[count++] = unit->shared.items[i];
  unit->shared.count = count;
}
