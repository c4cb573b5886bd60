// For a kernel whose tile may not keep together. Every cell then goes the whole way to every barrier, so
// nothing can hang; a cell that would have gone elsewhere goes asleep, and does nothing until the branch that
// it left has ended. A barrier that finds some asleep and some awake is a fault.
#include "compiler/analyse/effects.h"
#include "compiler/passes/passes.h"
#include "compiler/support/support.h"

// A cell sleeps for a reason, which is a number of that construct's own. It is 0 while the cell is awake.
typedef struct {
  Unit *unit;
  Inst *asleep, *result;
  uint32_t breaking, continuing, returning;
} Flattener;

static Inst *sleeps_for(Builder *b, const Flattener *f, uint32_t reason) {
  return build_with(b, OPERATOR_EQUAL, build_load(b, f->asleep), reason);
}

static void change_if(Builder *b, const Flattener *f, Inst *condition, uint32_t from, uint32_t to) {
  Inst *changes = build_binary(b, OPERATOR_AND, sleeps_for(b, f, from), condition);
  build_store(b, f->asleep, build_select(b, changes, build_uint(b, to), build_load(b, f->asleep)));
}

static void change(Builder *b, const Flattener *f, uint32_t from, uint32_t to) {
  change_if(b, f, build_bool(b, true), from, to);
}

static bool is_plain(const Inst *inst) {
  return inst && !(inst->effects & (EFFECT_WAITS | EFFECT_EXITS));
}

static void move_to(Builder *b, Inst *inst) {
  update_operands(inst);
  remove_inst(inst);
  insert_inst(b->block, b->before, inst);
}

// The instructions up to the next that waits or exits run only when awake. Their values leave through
// variables.
static void run_if_awake(Builder *b, const Flattener *f, Block *from) {
  Builder awake = build_if(b, sleeps_for(b, f, 0)), before = builder_before(f->unit, awake.block->owner);
  Cloner cloner = {.unit = f->unit};
  for (Inst *inst = from->first; is_plain(inst); inst = inst->next) {
    Inst *copy = clone_inst(&cloner, &awake, inst);
    bool leaves = inst->uses > 0 && !is_place(inst) && inst->kind != OP_LOOP;
    inst->note = leaves ? build_temporary(&before, build_zero(b, inst->type)) : NULL;
    if (leaves)
      build_store(&awake, inst->note, copy);
  }
  for (Inst *inst; is_plain(inst = from->first);) {
    if (is_place(inst)) {
      move_to(b, inst);
      continue;
    }
    inst->replacement = inst->note ? build_load(b, inst->note) : NULL;
    remove_inst(inst);
  }
}

static void flatten(Builder *b, Flattener f, Block *from);

static void flatten_if(Builder *b, Flattener f, Inst *inst) {
  uint32_t skipping = ++f.unit->last_id, done = ++f.unit->last_id;
  change_if(b, &f, build_unary(b, OPERATOR_NOT, inst->operands[0]), 0, skipping);
  flatten(b, f, inst->inner[0]);
  change(b, &f, 0, done);
  change(b, &f, skipping, 0);
  flatten(b, f, inst->inner[1]);
  change(b, &f, done, 0);
}

static void flatten_switch(Builder *b, Flattener f, Inst *inst) {
  uint32_t seeking = ++f.unit->last_id;
  f.breaking = ++f.unit->last_id;
  Inst *is_default = build_bool(b, true);
  for (Inst *label = inst->inner[0]->first; label; label = label->next) {
    label->note = label->constant ? build_binary(b, OPERATOR_EQUAL, inst->operands[0],
                                                 constant_inst(f.unit, label->constant))
                                  : NULL;
    if (label->note)
      is_default = build_binary(b, OPERATOR_AND, is_default, build_unary(b, OPERATOR_NOT, label->note));
  }
  change(b, &f, 0, seeking);
  for (Inst *label = inst->inner[0]->first; label; label = label->next) {
    change_if(b, &f, label->note ? label->note : is_default, seeking, 0);
    flatten(b, f, label->inner[0]);
  }
  change(b, &f, seeking, 0);
  change(b, &f, f.breaking, 0);
}

static Block *empty_out(Unit *unit, Block **block) {
  Block *old = *block;
  *block = NEW(unit->c, Block);
  (*block)->owner = old->owner;
  return old;
}

// One with a barrier goes on while any cell of the tile is awake.
static void flatten_loop(Builder *b, Flattener f, Inst *loop) {
  f.breaking = ++f.unit->last_id;
  f.continuing = ++f.unit->last_id;
  move_to(b, loop);
  Block *old = empty_out(f.unit, &loop->inner[0]);
  Builder body = builder_inside(f.unit, loop, 0);
  flatten(&body, f, old);
  change(&body, &f, f.continuing, 0);
  Inst *goes_on = sleeps_for(&body, &f, 0);
  loop->is_finite = loop->effects & EFFECT_WAITS;
  if (loop->is_finite)
    goes_on = call_common(&body, "votes", "tile_goes_on", 1, &goes_on);
  build(&body, OP_WHILE, NULL, 1, &goes_on);
  change(b, &f, f.breaking, 0);
}

static void check_barrier(Builder *b, const Flattener *f, Inst *barrier) {
  Fault *fault =
      new_fault(f->unit, ERROR_BARRIER, barrier->at,
                "cell " SHOW_CELL " reached a barrier that other cells of its tile did not",
                "put the work inside the `if` or the loop, and leave the barrier where every cell meets it");
  Inst *is_awake = sleeps_for(b, f, 0);
  call_common(b, "votes", "before_barrier", 1, &is_awake);
  move_to(b, barrier);
  call_common(b, "votes", "after_barrier", INSTS(is_awake, build_uint(b, site_of(f->unit, fault))));
}

static void flatten_exit(Builder *b, const Flattener *f, Inst *inst) {
  if (inst->kind == OP_WHILE) {
    change_if(b, f, build_unary(b, OPERATOR_NOT, inst->operands[0]), 0, f->breaking);
    return;
  }
  if (inst->count > 0) {
    Builder awake = build_if(b, sleeps_for(b, f, 0));
    build_store(&awake, f->result, inst->operands[0]);
  }
  change(b, f, 0,
         inst->kind == OP_BREAK      ? f->breaking
         : inst->kind == OP_CONTINUE ? f->continuing
                                     : f->returning);
}

static void flatten(Builder *b, Flattener f, Block *from) {
  for (Inst *inst; (inst = from->first);) {
    update_operands(inst);
    b->at = inst->at;
    if (is_plain(inst)) {
      run_if_awake(b, &f, from);
    } else if (inst->kind == OP_LOOP) {
      flatten_loop(b, f, inst);
    } else if (inst->kind == OP_CALL) {
      move_to(b, inst);
    } else if (inst->kind == OP_SYNCHRONIZE) {
      check_barrier(b, &f, inst);
    } else {
      remove_inst(inst);
      if (inst->kind == OP_IF)
        flatten_if(b, f, inst);
      else if (inst->kind == OP_SWITCH)
        flatten_switch(b, f, inst);
      else
        flatten_exit(b, &f, inst);
    }
  }
}

void check_barriers(Unit *unit) {
  if (!unit->checks_barriers)
    return;
  add_to_hook(common_support(unit, "votes"), HOOK_INITIALIZE, "initialize");
  Variable *asleep = new_variable(unit, STORAGE_PRIVATE, "asleep", TYPE_UINT);
  asleep->value = constant_zero(unit->c, TYPE_UINT);
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++) {
    Function *function = functions.items[i];
    if (!(function->effects & EFFECT_WAITS))
      continue;
    count_uses(function);
    Block *old = empty_out(unit, &function->body);
    Builder b = builder_in(unit, function);
    Flattener f = {.unit = unit, .asleep = asleep->place, .returning = ++unit->last_id};
    f.result = function->returns ? build_temporary(&b, build_zero(&b, function->returns)) : NULL;
    flatten(&b, f, old);
    change(&b, &f, f.returning, 0);
    build_return(&b, f.result ? build_load(&b, f.result) : NULL);
  }
}
