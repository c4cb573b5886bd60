#include "compiler/combine/tail.h"

#include "compiler/analyse/effects.h"
#include "compiler/ir/walk.h"

typedef struct {
  Unit *unit;
  Inst *use;
  const Inst *end;             // the exit that ends the block and stays there, or NULL
  uint32_t plain, from_result; // the marks of the tail's instructions
  uint32_t named_outside;      // and of variables

  Function *function;
  Cloner cloner;
  InstList carried; // for each parameter after the first, a value or a variable
} Tail;

#define FOR_EACH_IN_TAIL(inst, t)                                                                            \
  for (Inst * (inst) = (t)->use->next; (inst) != (t)->end; (inst) = next_within((t)->use->block, inst))

static bool is_in_tail(const Tail *t, const Inst *inst) {
  return inst->mark == t->plain || inst->mark == t->from_result;
}

// Gives whether the result chooses the place of some store.
static bool mark_tail(const Tail *t) {
  bool is_index = false;
  FOR_EACH_IN_TAIL (inst, t) {
    inst->mark = t->plain;
    for (uint32_t i = 0; i < inst->count; i++)
      if (inst->operands[i] == t->use || inst->operands[i]->mark == t->from_result)
        inst->mark = t->from_result;
    is_index |= inst->kind == OP_STORE && inst->operands[0]->mark == t->from_result;
  }
  FunctionList functions = user_functions(t->unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      for (uint32_t j = 0; !is_in_tail(t, inst) && j < inst->count; j++)
        if (inst->operands[j]->kind == OP_VARIABLE)
          inst->operands[j]->variable->mark = t->named_outside;
  return is_index;
}

static bool is_tails_own(const Tail *t, const Variable *variable) {
  if (variable->mark == t->named_outside)
    return false;
  if (variable->storage != STORAGE_RESOURCE)
    return variable->storage == STORAGE_LOCAL && !variable->is_parameter;
  return variable->resource->parameter->mode == MODE_ARRAY_OUT && !variable->resource->is_aliased &&
         !variable->resource->is_coherent;
}

static bool ends_the_cell(const Tail *t) {
  const Inst *owner = t->use->block->owner;
  while (owner && owner->kind == OP_IF && !owner->next)
    owner = owner->block->owner;
  return t->end ? t->end->kind == OP_RETURN : !owner;
}

static bool can_wait(const Tail *t, const Inst *inst) {
  switch (inst->kind) {
  case OP_LOAD:
    return is_read_only(root_of(inst->operands[0])) || is_at_hand(root_of(inst->operands[0]));
  case OP_STORE:
    return is_tails_own(t, root_of(inst->operands[0]));
  case OP_RETURN:
    return ends_the_cell(t);
  default:
    return is_pure(inst) || inst->kind == OP_PART || inst->kind == OP_CHECK || inst->kind == OP_ASSERT ||
           inst->kind == OP_IF;
  }
}

// Gives the function its own stand-in for what was made before the tail.
static void bring_in(Tail *t, Inst *inst) {
  bool is_variable = inst->kind == OP_VARIABLE;
  bool is_everywhere = is_variable
                           ? inst->variable->storage > STORAGE_PRIVATE || is_tails_own(t, inst->variable)
                           : OP_INFO[inst->kind].class == CLASS_FREE && inst->kind != OP_PARAMETER;
  if (is_everywhere || is_in_tail(t, inst) || clone_of(&t->cloner, inst) != inst)
    return;
  Builder b = builder_in(t->unit, t->function);
  if (inst->kind == OP_PART || (!is_variable && needs_no_memory(inst))) {
    for (uint32_t i = 0; i < inst->count; i++)
      bring_in(t, inst->operands[i]);
    clone_inst(&t->cloner, &b, inst);
    return;
  }
  PUSH(t->unit->c, t->carried, inst);
  Inst *parameter = add_parameter(t->unit, t->function, inst->type);
  clone_as(&t->cloner, inst, is_variable ? build_temporary(&b, parameter) : parameter);
}

static Inst *replace_by_call(Tail *t) {
  t->function->is_support = false;
  t->function->is_precise = t->unit->body->is_precise;
  Builder inside = builder_in(t->unit, t->function);
  while (t->use->next != t->end) {
    clone_inst(&t->cloner, &inside, t->use->next);
    remove_inst(t->use->next);
  }
  Builder b = builder_before(t->unit, t->use);
  Inst **arguments = NEW_ARRAY(t->unit->c, Inst *, t->carried.count + 1);
  arguments[0] = t->use;
  for (uint32_t i = 0; i < t->carried.count; i++)
    arguments[i + 1] =
        is_place(t->carried.items[i]) ? build_load(&b, t->carried.items[i]) : t->carried.items[i];
  b = builder_after(t->unit, t->use);
  return build_call(&b, t->function, t->carried.count + 1, arguments);
}

Inst *outline_tail(Unit *unit, Inst *use, uint32_t most_bytes) {
  Tail t = {.unit = unit,
            .use = use,
            .end = ends_in_exit(use->block) ? use->block->last : NULL,
            .plain = new_mark(unit),
            .from_result = new_mark(unit),
            .named_outside = new_mark(unit),
            .function = new_function(unit, "tail", NULL),
            .cloner.unit = unit};
  if (!mark_tail(&t))
    return NULL;
  clone_as(&t.cloner, use, add_parameter(unit, t.function, use->type));
  FOR_EACH_IN_TAIL (inst, &t) {
    if (!can_wait(&t, inst))
      return NULL;
    for (uint32_t i = 0; i < inst->count; i++)
      bring_in(&t, inst->operands[i]);
  }
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < t.carried.count; i++)
    bytes += type_shared_size(t.carried.items[i]->type);
  return bytes <= most_bytes ? replace_by_call(&t) : NULL;
}
