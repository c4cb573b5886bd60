// An integer add whose result is used, outside any loop. The cells of a step run up to it and take their
// ranks in shared memory; the workgroup claims each element's total; and the cells run on with their results.
#include "compiler/combine/combine.h"
#include "compiler/combine/combiner.h"
#include "compiler/ir/walk.h"

// Each pause has its barriers, and a step keeps the variables of all its cells in registers.
enum { MOST_PAUSES = 4, MOST_KEPT_BYTES = 128, LARGEST_KEPT_ITEM = 32 };

// A cell's globals would not outlast a pause, since the step's cells share them.
static bool can_pause(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      for (uint32_t j = 0; j < inst->count; j++)
        if (inst->operands[j]->kind == OP_VARIABLE && inst->operands[j]->variable->storage == STORAGE_PRIVATE)
          return false;
  return !unit->signature->tiled && unit->extent.local_bytes <= MOST_KEPT_BYTES;
}

static bool is_under_branches_only(const Inst *inst) {
  const Inst *owner = inst->block->owner;
  while (owner && owner->kind == OP_IF)
    owner = owner->block->owner;
  return !owner;
}

// The word that it adds to, if it needs the result. A push adds to its queue's count, and keeps its item.
static const Type *ranked_word(const Inst *inst) {
  if (inst->kind == OP_PUSH) {
    const Parameter *queue = root_of(inst->operands[0])->resource->parameter;
    return queue->used.exist && queue->type->size <= LARGEST_KEPT_ITEM ? TYPE_UINT : NULL;
  }
  return inst->kind == OP_ATOMIC && has_used_result(inst) && ATOMIC_INFO[inst->op].family == FAMILY_ADD
             ? inst->type
             : NULL;
}

void find_ranked_updates(Unit *unit) {
  uint32_t pauses = 0;
  FOR_EACH_WITHIN (inst, unit->body->body) {
    const Type *word = ranked_word(inst);
    if (!word || !is_under_branches_only(inst))
      continue;
    const Resource *resource = root_of(inst->operands[0])->resource;
    UsedResults *used = &resource->parameter->used;
    uint32_t bytes = (uint32_t)sizeof(uint32_t) + word->size;
    if (pauses == MOST_PAUSES || (pauses == 0 && !can_pause(unit)))
      return;
    if (resource->parameter->key_type || (used->rank_bytes && used->rank_bytes != bytes))
      continue;
    used->is_fixed = (!used->rank_bytes || used->is_fixed) && has_fixed_place(inst);
    used->rank_bytes = (uint8_t)bytes;
    inst->can_rank = true;
    pauses++;
  }
}

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  enum { MOST_REPLICAS = 8, REPLICATED_SLOTS = 2048, FEW_SLOTS = 32, MANY_CELLS = 16, PADDING = 32 };
  Shape *whole = room->shape;
  const GpuInfo *device = room->device;
  uint64_t slots = parameter->used.is_fixed ? 1 : (uint64_t)1 << log2_up(length),
           bytes = slots * parameter->used.rank_bytes;
  // Heavy cells would wait for each other at the barriers, and seldom meet at the atomic. A CPU's barriers
  // cost more than its atomics.
  if (bytes == 0 || device->is_cpu || (room->fills_device && step_cells(whole) == 1))
    return REASON_UNSUITED;
  if (!room->fills_device)
    return REASON_TOO_FEW_CELLS;
  uint64_t cells = slots > FEW_SLOTS && step_cells(whole) >= MANY_CELLS / 2
                       ? larger(step_cells(whole), MANY_CELLS)
                       : step_cells(whole);
  if (bytes + PADDING > room->shared_left ||
      2 * slots > cells * smaller(2 * MERGING_THREADS, device->max_threads))
    return REASON_TOO_LARGE;
  // A GPU's driver joins a subgroup's adds to one slot, and neighbours then get neighbouring results.
  uint64_t replicas = slots == 1 ? 1 : smaller(MOST_REPLICAS, REPLICATED_SLOTS / slots);
  replicas = (uint64_t)1 << log2_down(smaller(replicas, (room->shared_left - PADDING) / bytes));
  take_shared(room, bytes * replicas + PADDING);
  shape->used_slots = (Slots){(uint16_t)slots, (uint16_t)replicas};
  whole->unroll = (uint8_t)(cells / whole->width);
  room->merges = true;
  room->wants_largest_groups |= slots > FEW_SLOTS;
  return REASON_NONE;
}

static Support *open_ranks(Unit *unit, Inst *use, const Type *word, bool subtracts) {
  Resource *resource = root_of(use->operands[0])->resource;
  Slots slots = shape_of(unit, resource)->used_slots;
  Variable **arrays = *made_once(unit, "ranks %u", resource->number);
  bool is_first = !arrays;
  if (is_first) {
    arrays = *made_once(unit, "ranks %u", resource->number) = NEW_ARRAY(unit->c, Variable *, 2);
    for (int i = 0; i < 2; i++)
      arrays[i] =
          new_variable(unit, STORAGE_SHARED, i ? "bases" : "counts",
                       array_of(unit->c, i ? word : TYPE_UINT, (uint32_t)slots.count * slots.replicas));
  }
  Support *support = open_support(unit, "rank");
  bind_type(support, "U", word);
  bind_variable(support, "counts", arrays[0]);
  bind_variable(support, "bases", arrays[1]);
  bind_number(support, "SLOTS", slots.count);
  bind_number(support, "REPLICAS", slots.replicas);
  bind_flag(support, "SUBTRACTS", subtracts);
  bind_function(support, "fetch", fetch_function(unit, use, word));
  if (is_first)
    add_to_hook(support, HOOK_INITIALIZE, "initialize");
  return support;
}

static Inst *rewrite(Builder *b, Inst *use) {
  if (!use->can_rank)
    return SUBGROUP_COMBINER.rewrite(b, use);
  const Type *word = type_integer(NUMBER_UNSIGNED, use->type->size);
  Inst *amount = written_operand(b, use);
  bool is_negative = amount->kind == OP_CONSTANT && amount->constant->number.integer < 0;
  amount = build_convert(b, is_negative ? build_unary(b, OPERATOR_NEGATE, amount) : amount, word);
  Support *support = open_ranks(b->unit, use, word, ATOMIC_INFO[use->op].negates != is_negative);

  Inst *fits, *slot = build_key(b, use, false, &fits), *held = build_temporary(b, build_zero(b, word));
  slot = root_of(use->operands[0])->resource->parameter->used.is_fixed ? build_uint(b, 0) : slot;
  Builder before = build_if(b, fits);
  build_store(&before, held, call_support(&before, support, "take_rank", INSTS(slot, amount)));
  call_support(b, support, "claim", 0, NULL)->is_pause = true;
  Builder after = build_if(b, fits);
  build_store(&after, held,
              call_support(&after, support, "result_of", INSTS(slot, amount, build_load(&after, held))));
  return build_convert(b, build_load(b, held), use->type);
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  snprintf(words, size,
           "its results are used, and combined by rank in the workgroup (%u slots x %u), with one claim for "
           "each element",
           shape->used_slots.count, shape->used_slots.replicas);
}

const Combiner RANK_COMBINER = {"rank", plan, .rewrite = rewrite, .explain = explain};
