#include "compiler/combine/combine.h"

#include "compiler/combine/combiner.h"
#include "compiler/ir/walk.h"
#include "compiler/support/containers.h"

#include <math.h>

static Gathering *start_strands(Unit *unit, Resource *resource) {
  Gathering *strands = NEW_ARRAY(unit->c, Gathering, resource->strands.count);
  for (uint32_t i = 0; i < resource->strands.count; i++) {
    Gathering *g = &strands[i];
    *g = start_gathering(unit, resource, resource->strands.items[i]);
    if (g->shape->strategy != STRATEGY_DIRECT)
      g->first = combiner_of(g->shape->strategy)->gather(g);
    else if (unit->shape->phase == PHASE_CELLS && g->shape->ledger != LEDGER_NONE &&
             needs_ledger(unit, g->strand))
      g->first = home_sink(g);
  }
  if (resource->parameter->key_type)
    finish_insertions(unit, resource);
  return strands;
}

static Inst *build_identities(Builder *b, const Type *type, Strand *const **next) {
  if (type->shape == SHAPE_SCALAR) {
    const Strand *strand = *(*next)++;
    return strand ? build_identity(b, strand->family, type) : build_zero(b, type);
  }
  Inst **parts = NEW_ARRAY(b->unit->c, Inst *, type->count);
  for (uint32_t i = 0; i < type->count; i++)
    parts[i] = build_identities(b, type_part(type, i), next);
  return build_construct(b, type, parts);
}

// What a use joins to the old value, unless it negates.
static Inst *build_operand(Builder *b, const Inst *use) {
  if (!use->update->is_split)
    return written_operand(b, use);
  Strand *const *next = use->update->strands;
  Inst **arguments = memcpy((void *)NEW_ARRAY(b->unit->c, Inst *, use->count), (void *)use->operands,
                            use->count * sizeof(Inst *));
  arguments[0] = build_identities(b, use->operands[0]->type, &next);
  return build_call(b, use->function, use->count, arguments);
}

static void list_scalars(Builder *b, Inst *value, InstList *scalars) {
  for (uint32_t i = 0; i < value->type->count; i++)
    list_scalars(b, build_extract(b, value, i), scalars);
  if (value->type->count == 0)
    PUSH(b->unit->c, *scalars, value);
}

// The host watches a live sum grow, so a term is added as written, and the ledger gets what that rounds away.
// Only a term that could make the sum overflow waits there whole.
static void add_visibly(Builder *b, const Gathering *g, Inst *key, Inst *term) {
  b->unit->is_exact = true; // or the error would cancel
  Inst *waiting = build_temporary(b, term);
  Builder small = build_if(b, call_common(b, "rounding", "cannot_overflow", 1, &term));
  Inst *old = build_atomic(&small, FAMILY_ADD, build_strand_place(&small, g, key), term);
  build_store(&small, waiting, call_common(&small, "rounding", "lost_in_sum", INSTS(old, term)));
  build_call(b, g->first, INSTS(key, build_gathered(b, g, build_load(b, waiting), false)));
}

// A function that leaves the least or the greatest of floats alone gives back its infinity, which would
// replace a NaN.
static Inst *nan_if_unchanged(Builder *b, const Strand *strand, Inst *operand) {
  if (strand->type->number != NUMBER_FLOAT || strand->family == FAMILY_ADD)
    return operand;
  Inst *is_unchanged =
      build_binary(b, OPERATOR_EQUAL, operand, build_identity(b, strand->family, strand->type));
  return build_select(b, is_unchanged, build_real(b, strand->type, NAN), operand);
}

static void feed(Builder *b, const Gathering *g, Inst *key, Inst *operand, bool negates) {
  if (g->first && g->shape->sharing != SHARING_LIVE) {
    build_call(b, g->first, INSTS(key, build_gathered(b, g, operand, negates)));
    return;
  }
  operand = negates ? build_unary(b, OPERATOR_NEGATE, operand) : operand;
  if (g->first)
    add_visibly(b, g, key, operand);
  else
    build_atomic(b, g->strand->family, build_strand_place(b, g, key), operand);
}

static Inst *gather_use(Builder *b, Inst *use, const Gathering *strands) {
  const Update *update = use->update;
  const ParameterShape *shape = strands->shape;
  if (update->is_split ? shape->sharing != SHARING_NONE : !strands[update->strands[0]->number].first)
    return use;
  if (use->is_guard) // it lets every update through
    return build_identity(b, update->strands[0]->family, use->type);
  if (use->ordering & ORDER_RELEASE)
    build_synchronize(b, AMONG_NONE, AMONG_DEVICE);
  InstList operands = {0};
  Inst *whole = build_operand(b, use), *fits, *key = build_key(b, use, strands->makes_keys_late, &fits);
  if (use->function && !update->is_split)
    PUSH(b->unit->c, operands, whole);
  else
    list_scalars(b, whole, &operands);
  for (uint32_t i = 0; update->is_split && i < update->count; i++)
    if (update->strands[i])
      operands.items[i] = nan_if_unchanged(b, update->strands[i], operands.items[i]);
  key = strands->resource->parameter->gatherable.is_fixed ? build_uint(b, 0) : key;
  bool has_spare = shape->strategy == STRATEGY_BINS;
  key = has_spare ? build_select(b, fits, key, build_uint(b, shape->slots.count)) : key;
  Builder fitting = has_spare ? *b : build_if(b, fits);
  for (uint32_t i = 0; i < update->count; i++)
    if (update->strands[i])
      feed(&fitting, &strands[update->strands[i]->number], key, operands.items[i],
           ATOMIC_INFO[use->op].negates);
  if (use->ordering & ORDER_ACQUIRE)
    build_synchronize(b, AMONG_NONE, AMONG_DEVICE);
  return NULL;
}

// To a strategy for used results, a push is an `inc` of its queue's count.
static Inst *claim_together(Builder *b, Inst *push, Strategy strategy) {
  Variable *count = new_variable(b->unit, STORAGE_RESOURCE, "count", TYPE_UINT);
  count->resource = root_of(push->operands[0])->resource;
  Inst *inc = new_inst(b->unit, OP_ATOMIC, TYPE_UINT, 1, &count->place);
  inc->op = ATOMIC_INC;
  inc->at = push->at;
  inc->can_rank = push->can_rank;
  Inst *slot = combiner_of(strategy)->rewrite(b, inc);
  return slot == inc ? push : build_push_at(b, push, slot);
}

static Inst *rewrite(Builder *b, Inst *inst, void *gatherings) {
  const Resource *resource =
      inst->kind == OP_ATOMIC || inst->kind == OP_PUSH ? root_of(inst->operands[0])->resource : NULL;
  if (!resource)
    return inst;
  if (inst->update)
    return gather_use(b, inst, ((Gathering **)gatherings)[resource->number]);
  const ParameterShape *shape = shape_of(b->unit, resource);
  if (inst->kind == OP_PUSH && shape->used_strategy != STRATEGY_DIRECT)
    return claim_together(b, inst, shape->used_strategy);
  Strategy strategy = inst->kind == OP_PUSH ? shape->strategy
                      : inst->gives_result  ? shape->used_strategy
                                            : STRATEGY_DIRECT;
  return strategy == STRATEGY_DIRECT ? inst : combiner_of(strategy)->rewrite(b, inst);
}

static void settle(Unit *unit, Resource *resource, const Gathering *strands) {
  LedgerKind ledger = shape_of(unit, resource)->ledger;
  if (ledger == LEDGER_PUSHES)
    settle_pushes(unit, resource);
  for (uint32_t i = 0; ledger == LEDGER_PARTIALS && i < resource->strands.count; i++)
    if (strands[i].strand->merge)
      settle_partials(&strands[i]);
  if (ledger == LEDGER_DENSE || ledger == LEDGER_HASHED)
    settle_sums(unit, strands, resource->strands.count);
}

void combine_atomics(Unit *unit) {
  uint32_t count = unit->signature->parameter_count;
  Gathering **gatherings = NEW_ARRAY(unit->c, Gathering *, count);
  for (uint32_t i = 0; i < count; i++)
    gatherings[i] = start_strands(unit, unit->resources.items[i]);
  if (unit->shape->phase == PHASE_CELLS) {
    rewrite_functions(unit, user_functions(unit), rewrite, (void *)gatherings);
    return;
  }
  for (uint32_t i = 0; i < count; i++)
    settle(unit, unit->resources.items[i], gatherings[i]);
  // The frame does not run the body, but the passes to come find the author's functions through it.
  *unit->body->body = (Block){0};
  unit->extent = (Extent){0};
  Builder b = builder_in(unit, unit->body);
  if (unit->hooks[HOOK_SETTLE])
    build_call(&b, unit->hooks[HOOK_SETTLE], 0, NULL);
}
