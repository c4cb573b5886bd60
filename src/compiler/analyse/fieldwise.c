// What an update function does to each scalar of the old value.
#include "compiler/analyse/strands.h"
#include "compiler/ir/walk.h"

// How one scalar depends on the old value: not at all; as one of its scalars, joined by a family with what
// does not; or in some other way. A variable's is unset until it is stored.
typedef struct {
  enum { FORM_FREE, FORM_OLD, FORM_OTHER, FORM_UNSET } kind;
  uint32_t scalar;
  Family family;
} Dependence;

static const Dependence OTHER = {.kind = FORM_OTHER};

typedef struct {
  Unit *unit;
  Table forms; // for each value and local variable, that of each of its scalars
  Dependence *result;
} Tracer;

static Dependence *new_forms(Tracer *t, const Type *type, Dependence each) {
  uint32_t count = type_scalar_count(type);
  Dependence *forms = NEW_ARRAY(t->unit->c, Dependence, count);
  for (uint32_t i = 0; i < count; i++)
    forms[i] = each;
  return forms;
}

static Dependence *forms_of(Tracer *t, const Inst *inst) {
  void **slot = slot_of(t->unit->c, &t->forms, &inst->id, sizeof inst->id);
  bool is_local = inst->kind == OP_VARIABLE && inst->variable->storage == STORAGE_LOCAL;
  return *slot = *slot ? *slot
                       : new_forms(t, inst->type, (Dependence){.kind = is_local ? FORM_UNSET : FORM_FREE});
}

static bool is_free(Tracer *t, const Inst *inst) {
  const Dependence *forms = forms_of(t, inst);
  for (uint32_t i = 0, count = type_scalar_count(inst->type); i < count; i++)
    if (forms[i].kind != FORM_FREE)
      return false;
  return true;
}

static Dependence joined(Dependence old, Family family, Dependence other) {
  if (old.kind != FORM_OLD || other.kind != FORM_FREE || !family || (old.family && old.family != family))
    return OTHER;
  return (Dependence){FORM_OLD, old.scalar, family};
}

static Dependence either(Dependence a, Dependence b) {
  if (a.kind == FORM_UNSET || (a.kind == FORM_FREE && b.kind == FORM_FREE))
    return b;
  if (a.kind != FORM_OLD || b.kind != FORM_OLD || a.scalar != b.scalar)
    return OTHER;
  return b.family ? joined(a, b.family, (Dependence){.kind = FORM_FREE}) : a;
}

static Family family_of(const Inst *inst) {
  if (inst->kind == OP_BUILTIN)
    return is_builtin(inst, "min") ? FAMILY_MIN : is_builtin(inst, "max") ? FAMILY_MAX : FAMILY_NONE;
  switch (inst->kind == OP_BINARY && inst->type->number != NUMBER_BOOL ? inst->op : 0) {
  case OPERATOR_ADD:
  case OPERATOR_SUBTRACT:
    return FAMILY_ADD;
  case OPERATOR_BIT_AND:
    return FAMILY_AND;
  case OPERATOR_BIT_OR:
    return FAMILY_OR;
  case OPERATOR_BIT_XOR:
    return FAMILY_XOR;
  default:
    return FAMILY_NONE;
  }
}

// For `test ? taken : kept`, where the test compares those two.
static Dependence chosen(Tracer *t, const Inst *test, const Inst *taken, const Inst *kept) {
  if (test->kind != OP_BINARY || taken->type->shape != SHAPE_SCALAR)
    return OTHER;
  int side = test->operands[1] == taken;
  if (test->operands[side] != taken || test->operands[!side] != kept)
    return OTHER;
  Dependence a = *forms_of(t, taken), b = *forms_of(t, kept);
  return joined(a.kind == FORM_OLD ? a : b, extreme_chosen_by(test, side), a.kind == FORM_OLD ? b : a);
}

static Dependence trace_scalar(Tracer *t, const Inst *inst, uint32_t i) {
  Inst *const *operands = inst->operands;
  if (inst->kind == OP_SELECT)
    return is_free(t, operands[0]) ? either(forms_of(t, operands[1])[i], forms_of(t, operands[2])[i])
                                   : chosen(t, operands[0], operands[1], operands[2]);
  if (!family_of(inst))
    return OTHER;
  Dependence a = forms_of(t, operands[0])[i];
  Dependence b = forms_of(t, operands[1])[operands[1]->type->shape == SHAPE_SCALAR ? 0 : i];
  if (a.kind == FORM_FREE && b.kind == FORM_FREE)
    return a;
  // Two terms would be rounded together before they were added.
  if (operands[0]->type->number == NUMBER_FLOAT && (a.family == FAMILY_ADD || b.family == FAMILY_ADD))
    return OTHER;
  bool swaps = a.kind == FORM_FREE && !is_binary(inst, OPERATOR_SUBTRACT);
  return joined(swaps ? b : a, family_of(inst), swaps ? a : b);
}

static void trace_value(Tracer *t, const Inst *inst) {
  Dependence *forms = forms_of(t, inst);
  uint32_t count = type_scalar_count(inst->type);
  bool has_free_operands = true;
  for (uint32_t i = 0; i < inst->count; i++)
    has_free_operands &= is_free(t, inst->operands[i]);
  if (has_free_operands)
    return;
  if (inst->kind == OP_EXTRACT) {
    const Inst *whole = inst->operands[0];
    memcpy(forms, forms_of(t, whole) + type_scalars_before(whole->type, inst->position),
           count * sizeof *forms);
  } else if (inst->kind == OP_CONSTRUCT) {
    for (uint32_t i = 0; i < inst->count; i++)
      memcpy(forms + type_scalars_before(inst->type, i), forms_of(t, inst->operands[i]),
             type_scalar_count(inst->operands[i]->type) * sizeof *forms);
  } else {
    for (uint32_t i = 0; i < count; i++)
      forms[i] = trace_scalar(t, inst, i);
  }
}

// Those of a part of a local variable, with constant indices; or NULL.
static Dependence *forms_at(Tracer *t, const Inst *place) {
  if (place->kind == OP_VARIABLE)
    return place->variable->storage == STORAGE_LOCAL ? forms_of(t, place) : NULL;
  int64_t position;
  const Type *whole = place->operands[0]->type;
  Dependence *outer = forms_at(t, place->operands[0]);
  if (!outer || !is_integer_constant(place->operands[1], &position) || position < 0 ||
      position >= whole->count)
    return NULL;
  return outer + type_scalars_before(whole, (uint32_t)position);
}

static void assign(Tracer *t, Dependence *target, const Inst *value, bool is_certain) {
  const Dependence *forms = forms_of(t, value);
  for (uint32_t i = 0, count = type_scalar_count(value->type); i < count; i++)
    target[i] = is_certain ? forms[i] : either(target[i], forms[i]);
}

// `if (x < r.low) r.low = x;`, where r.low is still as it was given.
static bool trace_choice(Tracer *t, const Inst *branch) {
  const Inst *store = branch->inner[0]->first, *test = branch->operands[0];
  while (store && is_place(store))
    store = store->next;
  if (!store || store->kind != OP_STORE || store->next || branch->inner[1]->first || test->kind != OP_BINARY)
    return false;
  const Inst *taken = store->operands[1], *kept = test->operands[test->operands[0] == taken];
  Dependence *target = forms_at(t, store->operands[0]), old = *forms_of(t, kept);
  if (!target || old.kind != FORM_OLD || old.family || memcmp(target, &old, sizeof old) != 0)
    return false;
  *target = chosen(t, test, taken, kept);
  return true;
}

static bool trace_block(Tracer *t, const Block *block);

static bool trace_inst(Tracer *t, const Inst *inst) {
  Inst *first = first_operand(inst);
  if (inst->type && type_is_large(inst->type))
    return false;
  Dependence *held = inst->kind == OP_LOAD || inst->kind == OP_STORE ? forms_at(t, first) : NULL;
  switch (inst->kind) {
  case OP_PART:
    return is_free(t, inst->operands[1]);
  case OP_LOAD:
    if (held)
      memcpy(forms_of(t, inst), held, type_scalar_count(inst->type) * sizeof *held);
    return held || root_of(first)->storage == STORAGE_PRIVATE || is_read_only(root_of(first));
  case OP_STORE:
    if (held)
      assign(t, held, inst->operands[1], !inst->block->owner);
    return held;
  case OP_RETURN:
    assign(t, t->result, first, false);
    return true;
  case OP_CHECK:
  case OP_ASSERT:
    return is_free(t, first);
  case OP_IF:
    return is_free(t, first) ? trace_block(t, inst->inner[0]) && trace_block(t, inst->inner[1])
                             : trace_choice(t, inst);
  default:
    if (!is_pure(inst) && !(inst->kind == OP_CALL && inst->type && is_pure_function(t->unit, inst->function)))
      return false;
    for (uint32_t i = 0; i < inst->count; i++)
      if (is_place(inst->operands[i]))
        return false;
    trace_value(t, inst);
    return true;
  }
}

static bool trace_block(Tracer *t, const Block *block) {
  for (const Inst *inst = block->first; inst; inst = inst->next)
    if (!trace_inst(t, inst))
      return false;
  return true;
}

const Family *families_by_field(Unit *unit, const Function *update) {
  if (type_is_large(update->returns))
    return NULL;
  Tracer t = {.unit = unit};
  t.result = new_forms(&t, update->returns, (Dependence){.kind = FORM_UNSET});
  uint32_t count = type_scalar_count(update->returns);
  Dependence *old = forms_of(&t, update->parameters.items[0]);
  for (uint32_t i = 0; i < count; i++)
    old[i] = (Dependence){FORM_OLD, i, FAMILY_NONE};
  if (!trace_block(&t, update->body))
    return NULL;
  Family *families = NEW_ARRAY(unit->c, Family, count);
  bool changes_any = false;
  for (uint32_t i = 0; i < count; i++) {
    if (t.result[i].kind != FORM_OLD || t.result[i].scalar != i)
      return NULL;
    families[i] = t.result[i].family;
    changes_any |= families[i] != FAMILY_NONE;
  }
  return changes_any ? families : NULL;
}

static bool is_pure_step(const Inst *inst) {
  for (uint32_t i = 0; i < inst->count; i++) {
    const Inst *operand = inst->operands[i];
    Storage storage = operand->kind == OP_VARIABLE ? operand->variable->storage : STORAGE_LOCAL;
    if (operand->kind == OP_FACT || (storage != STORAGE_LOCAL && storage != STORAGE_TABLE))
      return false;
  }
  if (OP_INFO[inst->kind].class == CLASS_EFFECT)
    return inst->kind == OP_STORE || inst->kind == OP_CALL;
  return inst->kind != OP_BUILTIN || !inst->builtin->is_subgroup;
}

bool is_pure_function(Unit *unit, Function *function) {
  const void **answer = (const void **)made_once(unit, "is pure %u", function->id);
  if (!*answer) {
    *answer = function;
    FOR_EACH_WITHIN (inst, function->body)
      if (!is_pure_step(inst) || (inst->kind == OP_CALL && !is_pure_function(unit, inst->function)))
        *answer = inst;
  }
  return *answer == function;
}
