// Cuts the body into pieces at its pauses, so that the frame can run a piece for all the cells of a step, and
// then the pause once. A pause lies under nothing but `if`s. The next piece enters those again, by the same
// conditions. What a cell needs from one piece to the next is kept in variables, which every piece takes as
// parameters.
#include "compiler/passes/passes.h"

static Inst *keep_variable(Unit *unit, const Type *type) {
  return new_variable(unit, STORAGE_LOCAL, "kept", type)->place;
}

static void move_to(Block *block, Inst *first) {
  for (Inst *inst = first, *next; inst; inst = next) {
    next = inst->next;
    remove_inst(inst);
    insert_inst(block, NULL, inst);
  }
}

// Moves all that follows an instruction into `top`. Gives a builder for what is to stand in its own place.
static Builder move_rest(Unit *unit, Inst *inst, Builder top) {
  Inst *owner = inst->block->owner;
  Builder b = top;
  if (owner) {
    Builder outer = move_rest(unit, owner, top);
    Inst *branch = build(&outer, OP_IF, NULL, 1, owner->operands);
    int side = inst->block == owner->inner[1];
    if (side == 0)
      move_to(branch->inner[1], owner->inner[1]->first);
    b = builder_inside(unit, branch, side);
  }
  move_to(b.block, inst->next);
  b.before = b.block->first;
  return b;
}

// The later piece's stand-in for a value or a place that the earlier one has marked.
static Inst *carried_over(Unit *unit, Function *later, Inst *user, Inst *operand, uint32_t earlier) {
  if (operand->mark != earlier)
    return operand;
  if (is_place(operand)) {
    Inst *copy = copy_inst(unit, operand);
    copy->mark = 0;
    insert_inst(user->block, user, copy);
    for (uint32_t i = 0; i < copy->count; i++)
      copy->operands[i] = carried_over(unit, later, copy, copy->operands[i], earlier);
    return copy;
  }
  if (!operand->note) {
    Inst *kept = keep_variable(unit, operand->type);
    Builder after = builder_after(unit, operand),
            start = {unit, later->body, later->body->first, operand->at};
    build_store(&after, kept, operand);
    operand->note = build_load(&start, kept);
  }
  return operand->note;
}

static Function *split_at(Unit *unit, Function *piece, Inst *pause) {
  Function *later = new_function(unit, piece->name, NULL);
  Builder top = builder_in(unit, later);
  // A cell that has returned leaves this false.
  Inst *goes_on = keep_variable(unit, TYPE_BOOL);
  move_rest(unit, pause, build_if(&top, build_load(&top, goes_on)));
  remove_inst(pause);
  Builder end = builder_in(unit, piece);
  build_store(&end, goes_on, build_bool(&end, true));

  uint32_t earlier = new_mark(unit);
  FOR_EACH_WITHIN (inst, piece->body) {
    inst->mark = earlier;
    inst->note = NULL;
  }
  FOR_EACH_WITHIN (inst, later->body)
    for (uint32_t i = 0; i < inst->count; i++)
      inst->operands[i] = carried_over(unit, later, inst, inst->operands[i], earlier);
  return later;
}

static Inst *first_pause(const Function *function) {
  FOR_EACH_WITHIN (inst, function->body)
    if (inst->is_pause)
      return inst;
  return NULL;
}

static void keep_locals(Unit *unit, const Function *piece) {
  FOR_EACH_WITHIN (inst, piece->body)
    for (uint32_t i = 0; i < inst->count; i++) {
      Inst *operand = inst->operands[i];
      if (operand->kind == OP_VARIABLE && operand->variable->storage == STORAGE_LOCAL &&
          !operand->variable->is_parameter) {
        operand->variable->is_parameter = true;
        PUSH(unit->c, unit->kept, operand);
      }
    }
}

void split_at_pauses(Unit *unit) {
  if (!first_pause(unit->body))
    return;
  Function *piece = new_function(unit, unit->body->name, NULL);
  move_to(piece->body, unit->body->body->first);
  while (piece) {
    Inst *pause = first_pause(piece);
    PUSH(unit->c, unit->pieces, ((Piece){piece, pause ? pause->function : NULL}));
    piece = pause ? split_at(unit, piece, pause) : NULL;
  }
  InstList parameters = {0}, arguments = {0};
  for (uint32_t i = 0; i < unit->pieces.count; i++)
    keep_locals(unit, unit->pieces.items[i].function);
  for (uint32_t i = 0; i < unit->body->parameters.count; i++) {
    PUSH(unit->c, parameters, unit->body->parameters.items[i]);
    PUSH(unit->c, arguments, unit->body->parameters.items[i]);
  }

  // The body, for cells outside a step, runs the pieces with no pause.
  Builder b = builder_in(unit, unit->body);
  for (uint32_t i = 0; i < unit->kept.count; i++) {
    PUSH(unit->c, parameters, unit->kept.items[i]);
    Inst *own = build_temporary(&b, build_zero(&b, unit->kept.items[i]->type));
    PUSH(unit->c, arguments, own);
  }
  for (uint32_t i = 0; i < unit->pieces.count; i++) {
    unit->pieces.items[i].function->parameters = parameters;
    build_call(&b, unit->pieces.items[i].function, arguments.count, arguments.items);
  }
}
