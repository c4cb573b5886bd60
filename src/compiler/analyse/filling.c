// Shared memory starts zeroed, which costs a short kernel a tenth of its time. An array needs no zeros if
// each cell stores its own element before anything reads another's.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/effects.h"
#include "compiler/ir/walk.h"

typedef struct {
  const uint32_t *tile;
  const Variable *array;
  const Type *element; // the innermost
} Filling;

// The bits of the axes along which an index takes each of `count` values just once in a tile; or 0.
static unsigned axes_covering(const uint32_t *tile, const Inst *index, uint32_t count) {
  index = index->kind == OP_CONVERT && type_is_wide_integer(index->type) ? index->operands[0] : index;
  if (index->kind != OP_FACT)
    return 0;
  if (index->op == FACT_CELL_INDEX)
    return count == tile[0] * tile[1] * tile[2] ? 7 : 0;
  return index->op == FACT_CELL && count == tile[index->position] ? 1U << index->position : 0;
}

// Whether the cells of a tile have each element between them, and each cell its own.
static bool is_own_element(const Filling *f, const Inst *place) {
  if (place->type != f->element)
    return false;
  unsigned axes = 0;
  for (; place->kind == OP_PART; place = place->operands[0]) {
    unsigned own = axes_covering(f->tile, place->operands[1], place->operands[0]->type->count);
    if (!own || axes & own)
      return false;
    axes |= own;
  }
  for (int axis = 0; axis < 3; axis++)
    axes |= (f->tile[axis] == 1) << axis;
  return axes == 7;
}

typedef enum { UNTOUCHED, FILLED, NEEDS_ZEROS } Outcome;

static Outcome follow(const Filling *f, const Block *block, Outcome outcome);

static Outcome follow_branches(const Filling *f, const Inst *inst, Outcome outcome) {
  Outcome ends[2] = {outcome, outcome};
  for (int i = 0; i < count_blocks(inst); i++) {
    ends[i] = follow(f, inst->inner[i], outcome);
    if (ends[i] == NEEDS_ZEROS)
      return NEEDS_ZEROS;
  }
  return inst->kind == OP_IF && ends[0] == FILLED && ends[1] == FILLED ? FILLED : outcome;
}

static Outcome follow_inst(const Filling *f, const Inst *inst, Outcome outcome) {
  if (callee_of(inst))
    return follow(f, inst->function->body, outcome) == NEEDS_ZEROS ? NEEDS_ZEROS : outcome;
  if ((inst->kind != OP_LOAD && inst->kind != OP_STORE) || root_of(inst->operands[0]) != f->array)
    return follow_branches(f, inst, outcome);
  bool is_own = is_own_element(f, inst->operands[0]);
  if (inst->kind == OP_STORE)
    return is_own ? FILLED : outcome;
  return is_own && outcome == FILLED ? FILLED : NEEDS_ZEROS;
}

static Outcome follow(const Filling *f, const Block *block, Outcome outcome) {
  for (const Inst *inst = block->first; inst && outcome != NEEDS_ZEROS; inst = inst->next)
    outcome = follow_inst(f, inst, outcome);
  return outcome;
}

// A cell that returns before the others' barrier has split its tile, which is a fault. So all get that far.
void find_filled_arrays(Unit *unit) {
  enum { MOST_STUDIED = 8 };
  for (uint32_t i = 0;
       unit->signature->tile[0] && unit->shared.count <= MOST_STUDIED && i < unit->shared.count; i++) {
    Filling f = {unit->signature->tile, unit->shared.items[i],
                 type_innermost(unit->shared.items[i]->type, NULL)};
    Outcome outcome = UNTOUCHED;
    const Inst *inst = unit->body->body->first;
    for (; inst && outcome != NEEDS_ZEROS && !(inst->effects & EFFECT_WAITS); inst = inst->next)
      outcome = follow_inst(&f, inst, outcome);
    unit->shared.items[i]->is_filled = outcome == FILLED && inst && is_tile_barrier(inst);
  }
}
