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

// What decides when a loop ends.
typedef struct {
  const Inst *loop, *atomic;
  int left;     // to follow; a value that feeds on itself from turn to turn uses them all up
  bool differs; // between cells, by more than what the atomic gives them
} Wait;

static bool only_reads(const Inst *atomic) {
  Family family = ATOMIC_INFO[atomic->op].family;
  return atomic->op == ATOMIC_LOAD || ((family == FAMILY_ADD || family == FAMILY_OR) && atomic->count > 1 &&
                                       equals_integer(atomic->operands[1], 0));
}

// What it surely adds, or 0.
static int64_t amount_of(const Inst *atomic) {
  int64_t amount = 1;
  if (ATOMIC_INFO[atomic->op].family != FAMILY_ADD ||
      (atomic->count > 1 && !is_integer_constant(atomic->operands[1], &amount)))
    return 0;
  return (int32_t)(ATOMIC_INFO[atomic->op].negates ? 0 - (uint64_t)amount : (uint64_t)amount);
}

// As a semaphore gives back what it took in vain: in the turns that do not leave.
static bool undoes(const Inst *atomic, const Inst *attempt) {
  const Inst *exit = atomic;
  while (exit && exit != attempt && exit->kind != OP_WHILE)
    exit = exit->previous;
  return exit && exit != attempt && amount_of(attempt) != 0 && amount_of(atomic) == -amount_of(attempt);
}

static bool is_steady(Wait *w, const Inst *value);

// With the branches that lead to it.
static bool has_steady_operands(Wait *w, const Inst *inst) {
  for (uint32_t i = 0; i < inst->count; i++)
    if (!is_steady(w, inst->operands[i]))
      return false;
  const Inst *owner = inst->block->owner;
  bool is_chosen = inst->kind == OP_STORE || OP_INFO[inst->kind].class == CLASS_CONTROL;
  return !is_chosen || owner == w->loop || has_steady_operands(w, owner);
}

// Whether each turn makes it anew, from one atomic and from what the loop does not change.
static bool is_steady(Wait *w, const Inst *value) {
  if (--w->left < 0 || value == w->loop || is_try_push(value))
    return false;
  if (!value->block || !lies_within(value, w->loop)) {
    w->differs |= value->kind != OP_VARIABLE && dependence_of(value) & DEPENDS_ON_CELL;
    return true;
  }
  if (value->kind == OP_ATOMIC && (!w->atomic || !only_reads(value)))
    w->atomic = value;
  const Variable *root = value->kind == OP_LOAD ? root_of(value->operands[0]) : NULL;
  if (root) {
    w->differs |= !is_read_only(root);
    FOR_EACH_WITHIN (inst, w->loop->inner[0])
      if (inst->kind == OP_STORE && root_of(inst->operands[0]) == root && !has_steady_operands(w, inst))
        return false;
  }
  return value->kind != OP_LOOP && has_steady_operands(w, value);
}

static bool leaves(const Inst *inst, const Inst *loop) {
  const Inst *owner = inst->block->owner;
  while (owner->kind != OP_LOOP && !(owner->kind == OP_SWITCH && inst->kind == OP_BREAK))
    owner = owner->block->owner;
  return inst->kind == OP_RETURN || (inst->kind >= OP_WHILE && owner == loop);
}

// The operation that a loop tries again and again, if only another cell's work can change how that turns out.
// Cells that read one value `together` leave the loop together, so they keep nobody waiting.
static const Inst *sole_attempt(const Inst *loop, bool together) {
  enum { MOST_FOLLOWED = 128 };
  Wait w = {.loop = loop, .left = MOST_FOLLOWED};
  FOR_EACH_WITHIN (inst, loop->inner[0])
    if (inst->kind == OP_CALL || (leaves(inst, loop) && !has_steady_operands(&w, inst)))
      return NULL;
  const Inst *found = w.atomic;
  if (!found)
    return NULL;
  bool is_undone = false;
  FOR_EACH_WITHIN (inst, loop->inner[0]) {
    if (inst->kind != OP_ATOMIC || inst == found || only_reads(inst) ||
        root_of(inst->operands[0]) != root_of(found->operands[0]))
      continue;
    if (is_undone || !undoes(inst, found))
      return NULL;
    is_undone = true;
  }
  if (only_reads(found))
    return together && !w.differs ? NULL : found;
  // A swap from the value just seen to a constant takes a lock. To any other value, it is an update.
  bool is_retry = found->op == ATOMIC_COMPARE_EXCHANGE && lies_within(found->operands[1], loop) &&
                  found->operands[2]->kind != OP_CONSTANT;
  bool makes_progress =
      ATOMIC_INFO[found->op].family == FAMILY_ADD ? !is_undone : is_retry || found->op == ATOMIC_UPDATE;
  return makes_progress ? NULL : found;
}

// Whether it differs between any two lanes of a subgroup, as `cell_index` and `cell_index % 32` do.
static bool tells_lanes_apart(const Study *s, const Inst *value) {
  int64_t bound;
  if (value->kind == OP_BINARY && is_integer_constant(value->operands[1], &bound) &&
      (value->op == OPERATOR_REMAINDER ||
       (value->op == OPERATOR_BIT_AND && (((uint64_t)bound + 1) & (uint64_t)bound) == 0)) &&
      bound >= (int64_t)s->unit->device->subgroup_size - (value->op == OPERATOR_BIT_AND))
    value = value->operands[0];
  value = value->kind == OP_CONVERT ? value->operands[0] : value;
  return value->kind == OP_FACT && value->depends & DEPENDS_ON_CELL;
}

// Whether a condition holds, or fails, in just one lane of a subgroup.
static bool picks_one_lane(const Study *s, const Inst *condition, bool holds) {
  if (is_binary(condition, holds ? OPERATOR_AND : OPERATOR_OR))
    return picks_one_lane(s, condition->operands[0], holds) ||
           (condition->operands[1]->kind == OP_BINARY && operator_compares(condition->operands[1]->op) &&
            picks_one_lane(s, condition->operands[1], holds));
  if (condition->kind == OP_UNARY)
    return picks_one_lane(s, condition->operands[0], !holds);
  if (is_binary(condition, holds ? OPERATOR_LESS : OPERATOR_GREATER_EQUAL))
    return equals_integer(condition->operands[1], 1) && tells_lanes_apart(s, condition->operands[0]);
  if (is_binary(condition, holds ? OPERATOR_LESS_EQUAL : OPERATOR_GREATER))
    return equals_integer(condition->operands[1], 0) && tells_lanes_apart(s, condition->operands[0]);
  if (!is_binary(condition, holds ? OPERATOR_EQUAL : OPERATOR_NOT_EQUAL))
    return holds && is_builtin(condition, "subgroupElect");
  for (int i = 0; i < 2; i++)
    if (tells_lanes_apart(s, condition->operands[i]) &&
        !(dependence_of(condition->operands[!i]) & DEPENDS_ON_CELL))
      return true;
  return false;
}

// The lanes of a subgroup that come to a block.
typedef enum { LANES_ALL, LANES_SOME, LANES_ONE } Lanes;

static Lanes lanes_inside(const Study *s, const Inst *inst, int block, Lanes outside) {
  if (outside == LANES_ONE || (inst->kind == OP_IF && picks_one_lane(s, inst->operands[0], block == 0)))
    return LANES_ONE;
  return inst->depends & DEPENDS_ON_CELL ? LANES_SOME : outside;
}

static void study_block(Study *s, const Block *block, Lanes lanes) {
  for (Inst *inst = block->first; inst; inst = inst->next) {
    if (inst->kind == OP_ATOMIC && !only_reads(inst)) {
      Awaited *own = awaited(s, inst);
      if (own->loop && !own->is_released)
        fail(s->unit->c, own->loop->at,
             "do the work inside the attempt: for (bool done = false; !done;) if (lock.compare_exchange(0, "
             "1) == 0) { ...; lock.store(0); done = true; } Or update the value itself, with fetch_update.",
             "this loop waits for '%s', which another cell of its subgroup changes only after the loop",
             root_of(inst->operands[0])->name);
      own->is_released |= !own->loop && !inst->uses;
    }
    const Inst *attempt = inst->spins && lanes != LANES_ONE ? sole_attempt(inst, lanes == LANES_ALL) : NULL;
    if (attempt) {
      Awaited *own = awaited(s, attempt);
      own->loop = inst;
      own->is_released &= only_reads(attempt);
      continue;
    }
    if (inst->kind == OP_CALL && !inst->function->is_support)
      study_block(s, inst->function->body, lanes);
    for (int i = 0; i < count_blocks(inst); i++)
      study_block(s, inst->inner[i], lanes_inside(s, inst, i, lanes));
    bool holds;
    if (leaves_condition(inst, &holds) && picks_one_lane(s, inst->operands[0], holds))
      lanes = LANES_ONE;
  }
}

void study_waiting(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body) {
      inst->spins =
          inst->kind == OP_LOOP && inst->effects & EFFECT_READS_ATOMIC && inst->depends & DEPENDS_ON_ATOMIC;
      unit->spin = !unit->spin && inst->spins ? inst : unit->spin;
    }
  const uint32_t *tile = unit->signature->tile;
  if (unit->spin)
    study_block(&(Study){.unit = unit}, unit->body->body,
                unit->signature->tiled && tile[0] * tile[1] * tile[2] == 1 ? LANES_ONE : LANES_ALL);
}
