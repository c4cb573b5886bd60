// Loops that wait for other cells. The lanes of a subgroup leave a loop together, so one that waits for what
// a neighbour does after that loop waits for ever.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/analyse/effects.h"
#include "compiler/ir/walk.h"

typedef struct {
  const Inst *loop; // that waits for an atomic, with nothing so far to release it
  bool is_released; // by a write that comes before any such loop
} Awaited;

typedef struct {
  Unit *unit;
  Table awaited; // by the atomic's variable
} Study;

static Awaited *awaited(Study *s, const Inst *atomic) {
  void **slot = slot_of(s->unit->c, &s->awaited, &root_of(atomic->operands[0])->id, sizeof(uint32_t));
  return *slot = *slot ? *slot : NEW(s->unit->c, Awaited);
}

// Whether the loop does nothing but try one atomic operation again, on the same operands and without counting
// its tries. Gives that operation.
static const Inst *sole_attempt(const Inst *loop) {
  const Inst *found = NULL;
  FOR_EACH_WITHIN(inst, loop->inner[0]) {
    if (inst->kind == OP_CALL || is_binary(inst, OPERATOR_ADD) || is_binary(inst, OPERATOR_SUBTRACT))
      return NULL;
    if (inst->kind != OP_ATOMIC)
      continue;
    if (found && (inst->op != ATOMIC_LOAD && found->op != ATOMIC_LOAD))
      return NULL;
    found = found && inst->op == ATOMIC_LOAD ? found : inst;
  }
  if (!found || loop->type || ATOMIC_INFO[found->op].family == FAMILY_ADD || found->op == ATOMIC_UPDATE ||
      (!found->uses && found->op != ATOMIC_LOAD))
    return NULL;
  for (const Inst *place = found->operands[0]; place->count > 1; place = place->operands[0]) {
    const Inst *index = place->operands[1];
    if (lies_within(index, loop) && index->kind != OP_LOAD)
      return NULL;
  }
  bool is_retry = found->op == ATOMIC_COMPARE_EXCHANGE && lies_within(found->operands[1], loop);
  return is_retry ? NULL : found;
}

// Whether a condition holds, or fails, in just one lane of a subgroup.
static bool picks_one_lane(const Inst *condition, bool holds) {
  if (is_binary(condition, holds ? OPERATOR_AND : OPERATOR_OR))
    return picks_one_lane(condition->operands[0], holds) ||
           (condition->operands[1]->kind == OP_BINARY && operator_compares(condition->operands[1]->op) &&
            picks_one_lane(condition->operands[1], holds));
  if (condition->kind == OP_UNARY)
    return picks_one_lane(condition->operands[0], !holds);
  if (!is_binary(condition, holds ? OPERATOR_EQUAL : OPERATOR_NOT_EQUAL))
    return holds && is_builtin(condition, "subgroupElect");
  for (int i = 0; i < 2; i++) {
    const Inst *side = condition->operands[i];
    side = side->kind == OP_CONVERT ? side->operands[0] : side;
    if (side->kind == OP_FACT && side->depends & DEPENDS_ON_CELL &&
        !(dependence_of(condition->operands[!i]) & DEPENDS_ON_CELL))
      return true;
  }
  return false;
}

static void study_block(Study *s, const Block *block, bool is_alone) {
  for (Inst *inst = block->first; inst; inst = inst->next) {
    if (inst->kind == OP_ATOMIC && inst->op != ATOMIC_LOAD) {
      Awaited *own = awaited(s, inst);
      if (own->loop && !own->is_released)
        fail(s->unit->c, own->loop->at,
             "do the work inside the attempt: for (bool done = false; !done;) if (lock.compare_exchange(0, "
             "1) == 0) "
             "{ ...; lock.store(0); done = true; } Or update the value itself, with fetch_update.",
             "this loop waits for '%s', which another cell of its subgroup changes only after the loop",
             root_of(inst->operands[0])->name);
      own->is_released |= !own->loop && !inst->uses;
    }
    const Inst *attempt = inst->kind == OP_LOOP && inst->spins && !is_alone ? sole_attempt(inst) : NULL;
    if (attempt) {
      Awaited *own = awaited(s, attempt);
      own->loop = inst;
      own->is_released &= attempt->op == ATOMIC_LOAD;
      continue;
    }
    if (inst->kind == OP_CALL && !inst->function->is_support)
      study_block(s, inst->function->body, is_alone);
    const Inst *condition = inst->kind == OP_IF ? inst->operands[0] : NULL;
    for (int i = 0; i < 2 && inst->inner[i]; i++)
      study_block(s, inst->inner[i], is_alone || (condition && picks_one_lane(condition, i == 0)));
    bool holds;
    is_alone |= leaves_condition(inst, &holds) && picks_one_lane(inst->operands[0], holds);
  }
}

void study_waiting(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN(inst, functions.items[i]->body) {
      inst->spins =
          inst->kind == OP_LOOP && inst->effects & EFFECT_READS_ATOMIC && inst->depends & DEPENDS_ON_ATOMIC;
      unit->spin = !unit->spin && inst->spins ? inst : unit->spin;
    }
  const uint32_t *tile = unit->signature->tile;
  if (unit->spin)
    study_block(&(Study){.unit = unit}, unit->body->body,
                unit->signature->tiled && tile[0] * tile[1] * tile[2] == 1);
}
