// Makes equal values one instruction: it folds constants, reuses what an earlier instruction computed or
// checked, and takes a local variable's value from its last store.
#include "compiler/passes/passes.h"

enum { MOST_OPERANDS = 4 };

typedef struct {
  Unit *unit;
  Table computed;
  uint32_t visible;   // the mark of the instructions that can be used here
  VariableList known; // those whose `known` has been set in the blocks that are open
} Simplifier;

static Variable *local_variable(const Inst *place) {
  return place->kind == OP_VARIABLE && place->variable->storage == STORAGE_LOCAL ? place->variable : NULL;
}

static void remember(Simplifier *s, Variable *variable, Inst *value) {
  variable->known = type_is_large(variable->type) ? NULL : value;
  PUSH(s->unit->c, s->known, variable);
}

static void forget_written(Inst *inst) {
  for (uint32_t i = 0; may_write_operands(inst) && i < inst->count; i++)
    if (is_place(inst->operands[i]))
      root_of(inst->operands[i])->known = NULL;
}

static bool can_reuse(const Inst *inst) {
  if (inst->kind == OP_LOAD)
    return is_read_only(root_of(inst->operands[0])) && !type_is_large(inst->type);
  return inst->count <= MOST_OPERANDS && (is_pure(inst) || inst->kind == OP_PART || inst->kind == OP_CHECK);
}

static Inst *reuse(Simplifier *s, Inst *inst) {
  uint64_t key[3 + MOST_OPERANDS] = {inst->kind | inst->op << 8 | (uint64_t)inst->position << 32,
                                     (uintptr_t)inst->type,
                                     inst->kind == OP_BUILTIN ? (uintptr_t)inst->builtin : 0};
  for (uint32_t i = 0; i < inst->count; i++)
    key[3 + i] = inst->operands[i]->id;
  Inst **slot = (Inst **)slot_of(s->unit->c, &s->computed, key, (3 + inst->count) * sizeof *key);
  if (!*slot || (*slot)->mark != s->visible)
    *slot = inst;
  return *slot;
}

static Inst *simplify_load(Simplifier *s, Builder *b, Inst *load) {
  Inst *place = load->operands[0];
  Variable *variable = local_variable(place);
  if (variable && !variable->known)
    remember(s, variable, load);
  if (variable)
    return variable->known ? variable->known : load;
  int64_t position;
  const Variable *whole = place->kind == OP_PART ? local_variable(place->operands[0]) : NULL;
  if (whole && whole->known && whole->type->shape == SHAPE_VECTOR && place->count == 2 &&
      is_integer_constant(place->operands[1], &position))
    return build_extract(b, whole->known, (uint32_t)position);
  return can_reuse(load) ? reuse(s, load) : load;
}

// `if (c) break;`, directly in a loop.
static bool is_loop_test(const Inst *inst) {
  return inst->kind == OP_IF && inst->block->owner && inst->block->owner->kind == OP_LOOP &&
         inst->inner[0]->first && inst->inner[0]->first->kind == OP_BREAK && !inst->inner[1]->first;
}

static Inst *negation(Builder *b, Inst *value) {
  if (value->kind != OP_BINARY || !operator_compares(value->op) ||
      !type_has_integers(value->operands[0]->type) || !type_has_integers(value->operands[1]->type))
    return build_unary(b, OPERATOR_NOT, value);
  return build_binary(b, operator_negated(value->op), value->operands[0], value->operands[1]);
}

// As a Rewriter.
static Inst *simplified(Simplifier *s, Inst *inst) {
  Builder b = builder_before(s->unit, inst);
  if (inst->kind == OP_LOAD)
    return simplify_load(s, &b, inst);
  if ((inst->kind == OP_ASSERT || inst->kind == OP_WHILE) && equals_integer(inst->operands[0], 1))
    return NULL;
  if (is_loop_test(inst)) {
    build(&b, OP_WHILE, NULL, INSTS(negation(&b, inst->operands[0])));
    return NULL;
  }
  forget_written(inst);
  if (inst->kind == OP_STORE && local_variable(inst->operands[0]))
    remember(s, inst->operands[0]->variable, inst->operands[1]);
  Inst *folded = is_pure(inst) ? fold(s->unit, inst) : NULL;
  return folded ? folded : can_reuse(inst) ? reuse(s, inst) : inst;
}

// The branch that is taken moves out, to be simplified next.
static void take_branch(Inst *branch, bool holds) {
  Block *taken = branch->inner[!holds];
  for (Inst *inst; (inst = taken->last);) {
    remove_inst(inst);
    insert_inst(branch->block, branch->next, inst);
  }
}

static void simplify_block(Simplifier *s, Block *block) {
  uint32_t outer_known = s->known.count;
  for (Inst *inst = block->first, *next; inst; inst = next) {
    update_operands(inst);
    int64_t holds;
    bool is_settled = inst->kind == OP_IF && is_integer_constant(inst->operands[0], &holds);
    if (is_settled)
      take_branch(inst, holds);
    while (inst->kind >= OP_BREAK && inst->next) // nothing gets there
      remove_inst(inst->next);
    next = inst->next;
    Inst *result = is_settled ? NULL : simplified(s, inst);
    if (result != inst) {
      inst->replacement = result;
      remove_inst(inst);
      continue;
    }
    inst->mark = s->visible;
    if (inst->kind == OP_LOOP)
      FOR_EACH_WITHIN (inner, inst->inner[0])
        forget_written(inner);
    for (int i = 0; i < count_blocks(inst); i++)
      simplify_block(s, inst->inner[i]);
  }
  for (Inst *inst = block->first; inst; inst = inst->next)
    inst->mark = 0;
  while (s->known.count > outer_known)
    s->known.items[--s->known.count]->known = NULL;
}

void simplify(Unit *unit) {
  FunctionList functions = user_functions(unit);
  Simplifier s = {.unit = unit, .visible = new_mark(unit)};
  for (uint32_t i = 0; i < functions.count; i++)
    simplify_block(&s, functions.items[i]->body);
}
