// The form in which strands gather, and what that takes.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/strands.h"

#include "base/numbers.h"

const Type *gathered_type(Unit *unit, const Strand *strand) {
  if (strand->merge)
    return or_no_memory(unit->c,
                        type_struct(&unit->c->types, "Maybe",
                                    (Field[]){{"value", strand->type, 0}, {"exists", TYPE_BOOL, 0}}, 2));
  if (is_summed_exactly(unit, strand))
    return or_no_memory(unit->c,
                        type_struct(&unit->c->types, "Scaled",
                                    (Field[]){{"amount", TYPE_INT64, 0}, {"position", TYPE_INT, 0}}, 2));
  if (strand->type->number != NUMBER_FLOAT)
    return strand->type;
  return strand->family == FAMILY_ADD ? TYPE_DOUBLE : type_integer(NUMBER_UNSIGNED, strand->type->size);
}

bool needs_ledger(const Unit *unit, const Strand *strand) {
  return is_sum_of_floats(strand) && (strand->type == TYPE_FLOAT || unit->options->reproducible);
}

bool is_summed_exactly(const Unit *unit, const Strand *strand) {
  bool adds_doubles = unit->device->features[FEATURE_FLOAT64] && has_wide_atomics(unit, false) &&
                      has_wide_atomics(unit, true);
  return needs_ledger(unit, strand) && (unit->options->reproducible || !adds_doubles);
}

// A term mostly takes one update of a 64-bit limb, and two of 32-bit ones, which take half the memory.
uint32_t ledger_bytes(const Unit *unit, const Strand *strand) {
  if (!is_summed_exactly(unit, strand))
    return needs_ledger(unit, strand) ? sizeof(double) : 0;
  return exact_words(strand->type) * (unit->options->reproducible && has_wide_atomics(unit, false) ? 8 : 4);
}

uint32_t partial_bytes(Unit *unit, const Strand *strand) {
  return strand->merge ? (uint32_t)round_up(gathered_type(unit, strand)->size, sizeof(uint64_t)) : 0;
}

// Whether the next cell's index is likely to differ because its position does.
static bool follows_position(const Inst *index, int depth) {
  enum { DEEPEST = 6 };
  bool coarsens = is_binary(index, OPERATOR_DIVIDE) || is_binary(index, OPERATOR_SHIFT_RIGHT) ||
                  !type_has_integers(index->type);
  for (uint32_t i = 0; depth < DEEPEST && is_pure(index) && !coarsens && i < index->count && i < 3; i++)
    if (follows_position(index->operands[i], depth + 1))
      return true;
  return index->kind == OP_FACT &&
         (index->op == FACT_INDEX || (index->op == FACT_POSITION && index->position == 0));
}

static bool adds_one(const Inst *use) {
  return use->op == ATOMIC_INC || (use->op == ATOMIC_ADD && equals_integer(use->operands[1], 1));
}

// Gives whether its slots take locks.
static bool measure_strand(Unit *unit, const Strand *strand, Gatherable *gatherable) {
  enum { ALIGNMENT = 16 };
  gatherable->spare_bytes += ALIGNMENT;
  gatherable->only_adds &= strand->family == FAMILY_ADD;
  gatherable->sums += needs_ledger(unit, strand);
  gatherable->sum_bytes += ledger_bytes(unit, strand);
  if (is_summed_exactly(unit, strand)) {
    gatherable->is_exact = true;
    gatherable->slot_bytes += exact_words(strand->type) * (uint32_t)sizeof(int32_t);
    return false;
  }
  const Type *type = gathered_type(unit, strand);
  gatherable->slot_bytes += type->size;
  gatherable->partial_bytes += partial_bytes(unit, strand);
  gatherable->slots_retry |= strand->merge || type->size > 4;
  return exceeds_atomic_word(unit, type, true) && !family_goes_by_halves(strand->family, strand->type);
}

void measure_gathering(Unit *unit, Resource *resource) {
  Parameter *parameter = resource->parameter;
  Gatherable *gatherable = &parameter->gatherable;
  gatherable->strands = resource->strands.count;
  gatherable->counts = parameter->type->size == 4 && gatherable->strands == 1 && gatherable->is_complete;
  gatherable->only_adds = (gatherable->is_complete && !gatherable->splits_updates) ||
                          (resource->uses.count == 0 && !resource->contains);
  bool takes_locks = false;
  for (uint32_t i = 0; i < resource->strands.count; i++)
    if (measure_strand(unit, resource->strands.items[i], gatherable)) {
      takes_locks = true;
      gatherable->spare_bytes += 4 << (gatherable->is_fixed ? SHARED_LOCKS_LOG2 : SLOT_LOCKS_LOG2);
    }
  if (takes_locks && !unit->device->features[FEATURE_FENCES]) {
    gatherable->slot_bytes = 0;
    parameter->obstacle = parameter->obstacle ? parameter->obstacle : "the device lacks fences";
  }
  gatherable->sums_retry =
      gatherable->sum_bytes > 0 && !gatherable->is_exact && !has_native_add(unit, TYPE_DOUBLE, false);
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    Inst *use = resource->uses.items[i], *element = without_fields(use->operands[0]);
    gatherable->feeds += use->update ? use->update->count : 0;
    gatherable->counts &= adds_one(use);
    use->gives_result = has_used_result(use);
    parameter->used.exist |= use->gives_result;
    parameter->follows_cells |= element->kind == OP_PART && follows_position(element->operands[1], 0);
  }
}
