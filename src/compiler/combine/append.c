// `kept[atomicAdd(count, 1)] = x` is a push by another name. What its tail needs waits on a stage, as a
// queue's items do, and the workgroup then runs the tails with neighbouring results.
#include "compiler/analyse/effects.h"
#include "compiler/combine/combine.h"
#include "compiler/combine/combiner.h"
#include "compiler/combine/tail.h"
#include "compiler/ir/walk.h"

// Staging the cell's index beside a float costs a fifth more time. So it is left out if it would serve only
// to say whose store was the one past the end.
static bool needs_cell(const Function *tail) {
  FOR_EACH_WITHIN (inst, tail->body) {
    if (inst->kind == OP_ASSERT || (inst->kind == OP_LOAD && !is_at_hand(root_of(inst->operands[0]))))
      return true;
    for (uint32_t i = 0; i < inst->count; i++)
      if (inst->operands[i]->kind == OP_FACT)
        return true;
  }
  return tail->parameters.count == 1;
}

static void name_no_cell(Unit *unit, const Function *tail) {
  FOR_EACH_WITHIN (inst, tail->body) {
    const Fault *fault = inst->kind == OP_CHECK ? inst->fault : NULL;
    const char *cell = fault ? strstr(fault->text, ", in cell " SHOW_CELL) : NULL;
    if (cell)
      inst->fault = new_fault(unit, fault->kind, fault->at,
                              format(unit->c, "%.*s", (int)(cell - fault->text), fault->text), fault->hint);
  }
}

// The tail's arguments but the first, and then perhaps the cell's index.
static const Type *item_type(Unit *unit, const Function *tail) {
  Compilation *c = unit->c;
  uint32_t carried = tail->parameters.count - 1;
  Field *fields = NEW_ARRAY(c, Field, carried + 1);
  for (uint32_t i = 0; i < carried; i++)
    fields[i] = (Field){format(c, "carried%u", i), tail->parameters.items[i + 1]->type, 0};
  fields[carried] = (Field){"cell", TYPE_UINT, 0};
  return or_no_memory(c, type_struct(&c->types, "Appended", fields, carried + needs_cell(tail)));
}

// A cell must come to its counter once at most, since a stage would not keep its results in order.
static bool counts_places(const Resource *counter) {
  const Inst *use = counter->uses.count == 1 ? counter->uses.items[0] : NULL;
  return use && use->kind == OP_ATOMIC && use->can_rank && has_fixed_place(use) &&
         (use->count == 1 || use->operands[1]->kind == OP_CONSTANT) && !counter->is_aliased;
}

void find_appends(Unit *unit) {
  enum { MOST_CARRIED_BYTES = 48 };
  if (unit->signature->obstacle || unit->orders_memory || unit->spin)
    return;
  for (uint32_t i = 0; i < unit->signature->parameter_count; i++) {
    Resource *counter = unit->resources.items[i];
    const Inst *call =
        counts_places(counter) ? outline_tail(unit, counter->uses.items[0], MOST_CARRIED_BYTES) : NULL;
    if (!call)
      continue;
    counter->parameter->used.append_bytes = (uint16_t)type_shared_size(item_type(unit, call->function));
    find_effects(unit);
  }
}

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  (void)length;
  Shape *whole = room->shape;
  Reason reason = plan_stage(room, parameter->used.append_bytes, &shape->used_slots);
  if (reason != REASON_NONE)
    return reason;
  // What overflows the stage takes its turn at the counter, so a step is kept to what fits.
  uint32_t cells =
      (uint32_t)larger(1, shape->used_slots.count / (room->merges ? MERGING_THREADS : whole->threads));
  limit_step(whole, cells);
  return REASON_NONE;
}

static Function *put_function(Unit *unit, Function *tail, const Type *item) {
  Function *put = new_function(unit, "put", NULL);
  Builder b = builder_in(unit, put);
  uint32_t count = tail->parameters.count;
  Inst **arguments = NEW_ARRAY(unit->c, Inst *, count);
  arguments[0] = add_parameter(unit, put, tail->parameters.items[0]->type);
  Inst *staged = add_parameter(unit, put, item);
  for (uint32_t i = 1; i < count; i++)
    arguments[i] = build_extract(&b, staged, i - 1);
  build_call(&b, tail, count, arguments);
  return put;
}

static Function *claim_function(Unit *unit, Inst *use) {
  Function *claim = new_function(unit, "claim", use->type);
  Builder b = builder_in(unit, claim);
  Inst *amount = add_parameter(unit, claim, use->type);
  build_return(&b, build_call(&b, fetch_function(unit, use, use->type), INSTS(build_uint(&b, 0), amount)));
  return claim;
}

// It takes the tail's arguments, but for the first: whether the counter's index is good. A bad one gives
// zero.
static Function *append_function(Unit *unit, Inst *use, Function *tail) {
  Function *append = new_function(unit, "append", NULL);
  Builder b = builder_in(unit, append);
  const Type *item = item_type(unit, tail);
  bool has_cell = needs_cell(tail);
  Support *stage = open_support(unit, "stage");
  bind_function(stage, "claim", claim_function(unit, use));
  bind_function(stage, "put", put_function(unit, tail, item));
  start_stage(unit, stage,
              (Staging){.item = item,
                        .slots = shape_of(unit, root_of(use->operands[0])->resource)->used_slots.count,
                        .pushes = 1,
                        .step = family_operand(&b, use)->constant,
                        .has_cell = has_cell});
  if (!has_cell)
    name_no_cell(unit, tail);

  Inst *fits = build(&b, OP_IF, NULL, INSTS(add_parameter(unit, append, TYPE_BOOL)));
  Builder good = builder_inside(unit, fits, 0), bad = builder_inside(unit, fits, 1);
  uint32_t count = tail->parameters.count;
  Inst **values = NEW_ARRAY(unit->c, Inst *, count + 1);
  values[0] = build_zero(&bad, use->type);
  for (uint32_t i = 1; i < count; i++)
    values[i] = add_parameter(unit, append, tail->parameters.items[i]->type);
  values[count] = build_convert(&good, fact_inst(unit, FACT_INDEX, 0, TYPE_INT), TYPE_UINT);
  call_support(&good, stage, "push", INSTS(build_construct(&good, item, values + 1)));
  build_call(&bad, tail, count, values);
  return append;
}

static Inst *rewrite(Builder *b, Inst *use) {
  use->next->function = append_function(b->unit, use, use->next->function);
  return build_fits(b, use->operands[0]);
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  snprintf(
      words, size,
      "combined: what is stored at its results is staged in shared memory (%u slots), and claimed together",
      shape->used_slots.count);
}

const Combiner APPEND_COMBINER = {"append", plan, .rewrite = rewrite, .explain = explain};
