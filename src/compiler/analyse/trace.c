// Runs the start of a kernel for a few cells of its first tile, as far as constants and the cell's own place
// decide the way. If two of them meet different barriers, the split is certain.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/effects.h"
#include "compiler/ir/walk.h"

enum { LONGEST_TRACE = 4096, MOST_OPERANDS = 4 };

typedef enum { GOES_ON, BREAKS, CONTINUES, RETURNS, IS_LOST } Outcome;

typedef struct {
  Unit *unit;
  const uint32_t *tile;
  uint32_t lane;
  uint32_t mark; // of the instructions and variables whose `note` is their value
  int steps;
  InstList barriers;
  Inst *last_return; // that it took since its last barrier
  bool has_ended;
} Trace;

static Inst *value_of(const Trace *t, Inst *inst) {
  if (inst->kind != OP_FACT)
    return inst->kind == OP_CONSTANT ? inst : inst->mark == t->mark ? inst->note : NULL;
  const uint32_t *tile = t->tile, lane = t->lane;
  const uint32_t cell[] = {lane % tile[0], lane / tile[0] % tile[1], lane / tile[0] / tile[1]};
  bool is_cell = inst->op == FACT_CELL || inst->op == FACT_POSITION;
  if (!is_cell && inst->op != FACT_CELL_INDEX && (inst->op != FACT_INDEX || lane >= tile[0]))
    return NULL;
  return constant_inst(t->unit,
                       constant_integer(t->unit->c, inst->type, is_cell ? cell[inst->position] : lane));
}

static void set_value(const Trace *t, Inst *inst, Inst *value) {
  inst->mark = t->mark;
  inst->note = value;
}

static void forget_outputs(const Inst *inst) {
  for (uint32_t i = 0; inst->kind != OP_LOAD && !is_place(inst) && i < inst->count; i++)
    if (is_place(inst->operands[i]))
      root_of(inst->operands[i])->place->mark = 0;
}

static Inst *computed(const Trace *t, const Inst *inst) {
  if (inst->kind == OP_LOAD)
    return value_of(t, inst->operands[0]);
  Inst *operands[MOST_OPERANDS], own = *inst;
  own.operands = operands;
  for (uint32_t i = 0; i < inst->count; i++)
    if (!is_pure(inst) || i >= MOST_OPERANDS || !(operands[i] = value_of(t, inst->operands[i])))
      return NULL;
  return is_pure(inst) ? fold(t->unit, &own) : NULL;
}

static Outcome run_block(Trace *t, const Block *block);

static Outcome run_loop(Trace *t, Inst *loop) {
  Inst *counter = loop->type ? value_of(t, loop->operands[0]) : NULL;
  for (Outcome outcome = GOES_ON; outcome != BREAKS;) {
    set_value(t, loop, counter);
    outcome = ++t->steps > LONGEST_TRACE ? IS_LOST : run_block(t, loop->inner[0]);
    if (outcome == RETURNS || outcome == IS_LOST)
      return outcome;
    Inst *step = counter ? value_of(t, loop->operands[1]) : NULL;
    counter = step ? constant_inst(t->unit,
                                   constant_binary(t->unit->c, loop->op, counter->constant, step->constant))
                   : NULL;
  }
  return GOES_ON;
}

static Outcome run_switch(Trace *t, const Inst *inst, int64_t value) {
  const Inst *chosen = NULL;
  for (const Inst *label = inst->inner[0]->first; label; label = label->next)
    if (label->constant ? label->constant->number.integer == value : !chosen)
      chosen = label;
  Outcome outcome = GOES_ON;
  for (; chosen && outcome == GOES_ON; chosen = chosen->next)
    outcome = run_block(t, chosen->inner[0]);
  return outcome == BREAKS ? GOES_ON : outcome;
}

static Outcome run_control(Trace *t, Inst *inst) {
  if (inst->kind == OP_LOOP)
    return run_loop(t, inst);
  if (inst->kind >= OP_BREAK) {
    t->last_return = inst->kind == OP_RETURN && !t->last_return ? inst : t->last_return;
    return inst->kind == OP_BREAK ? BREAKS : inst->kind == OP_CONTINUE ? CONTINUES : RETURNS;
  }
  const Inst *known = value_of(t, inst->operands[0]);
  if (!known)
    return IS_LOST;
  int64_t value = known->constant->number.integer;
  if (inst->kind == OP_WHILE)
    return value ? GOES_ON : BREAKS;
  return inst->kind == OP_IF ? run_block(t, inst->inner[!value]) : run_switch(t, inst, value);
}

static Outcome run_inst(Trace *t, Inst *inst) {
  bool matters = inst->effects & (EFFECT_WAITS | EFFECT_EXITS);
  if (OP_INFO[inst->kind].class == CLASS_CONTROL) {
    Outcome outcome = matters || inst->kind != OP_LOOP ? run_control(t, inst) : IS_LOST;
    if (matters || outcome != IS_LOST)
      return outcome;
    // It goes on, whichever way it takes through this.
    for (int i = 0; i < count_blocks(inst); i++)
      FOR_EACH_WITHIN (inner, inst->inner[i]) {
        forget_outputs(inner);
        t->steps++;
      }
    return GOES_ON;
  }
  if (is_tile_barrier(inst)) {
    PUSH(t->unit->c, t->barriers, inst);
    t->last_return = NULL;
  }
  forget_outputs(inst);
  set_value(t, inst, computed(t, inst));
  Inst *place = inst->kind == OP_STORE ? inst->operands[0] : NULL;
  if (place && place->kind == OP_VARIABLE && place->variable->storage == STORAGE_LOCAL &&
      !place->variable->is_parameter)
    set_value(t, place, value_of(t, inst->operands[1]));
  if (inst->kind != OP_CALL || !matters)
    return GOES_ON;
  for (uint32_t i = 0; i < inst->count; i++)
    set_value(t, inst->function->parameters.items[i], value_of(t, inst->operands[i]));
  return run_block(t, inst->function->body) == IS_LOST ? IS_LOST : GOES_ON;
}

static Outcome run_block(Trace *t, const Block *block) {
  Outcome outcome = GOES_ON;
  for (Inst *inst = block->first; inst && outcome == GOES_ON; inst = inst->next)
    outcome = ++t->steps > LONGEST_TRACE ? IS_LOST : run_inst(t, inst);
  return outcome;
}

static Trace trace(Unit *unit, const uint32_t *tile, uint32_t lane) {
  Trace t = {.unit = unit, .tile = tile, .lane = lane, .mark = new_mark(unit)};
  t.has_ended = run_block(&t, unit->body->body) != IS_LOST;
  return t;
}

// The first barrier that one meets and the other surely does not.
static const Inst *missed(const Trace *one, const Trace *other) {
  for (uint32_t i = 0; i < one->barriers.count; i++)
    if (i < other->barriers.count ? other->barriers.items[i] != one->barriers.items[i] : other->has_ended)
      return one->barriers.items[i];
  return NULL;
}

const Inst *find_certain_split(Unit *unit) {
  // A call may choose any tile, and hardly one smaller than this.
  static const uint32_t SMALLEST[] = {4, 1, 1};
  const uint32_t *tile = unit->signature->tile[0] ? unit->signature->tile : SMALLEST;
  const uint32_t cells = tile[0] * tile[1] * tile[2], lanes[] = {1 % cells, cells / 2, cells - 1};
  Trace traces[2] = {trace(unit, tile, 0)};
  for (int i = 0; i < 3; i++) {
    traces[1] = trace(unit, tile, lanes[i]);
    for (int one = 0; one < 2; one++) {
      const Trace *other = &traces[!one];
      const Inst *barrier = missed(&traces[one], other);
      bool has_returned = other->last_return && other->barriers.count < traces[one].barriers.count;
      if (barrier)
        return has_returned ? other->last_return : barrier;
    }
  }
  return NULL;
}
