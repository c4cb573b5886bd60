#include "compiler/analyse/dependence.h"

#include "compiler/ir/walk.h"

enum { BY_CONTROL = DEPENDS_ON_CELL | DEPENDS_ON_ATOMIC };

// Each round carries a dependence at least one step further. After this many, whatever can carry one is taken
// to.
enum { MOST_ROUNDS = 24 };

// For each way out of a block: POSSIBLE, and what taking it depends on within the block.
enum { POSSIBLE = 128 };
typedef struct {
  uint8_t breaks, continues, returns;
} Exits;

typedef struct {
  Function *function;
  uint8_t assumed;
  bool has_changed;
} Spreader;

static void add(Spreader *s, uint8_t *depends, uint8_t more) {
  s->has_changed |= (more & ~*depends & (s->assumed ? BY_CONTROL : UINT8_MAX)) != 0;
  *depends |= more;
}

static uint8_t fact_depends(Fact fact) {
  switch (fact) {
  case FACT_CELL:
  case FACT_CELL_INDEX:
  case FACT_SUBGROUP:
  case FACT_SUBGROUP_LANE:
    return DEPENDS_ON_CELL | DEPENDS_ON_LANE;
  case FACT_TILE_SIZE:
  case FACT_TILE_COUNTS:
    return DEPENDS_ON_GRID;
  case FACT_POSITION:
  case FACT_INDEX:
  case FACT_INSIDE:
    return DEPENDS_ON_CELL;
  default:
    return 0;
  }
}

static uint8_t value_depends(const Spreader *s, Inst *inst) {
  if (inst->kind == OP_FACT)
    return inst->depends = fact_depends(inst->op);
  if (inst->kind != OP_VARIABLE)
    return dependence_of(inst) | (inst->kind == OP_PARAMETER ? s->assumed : 0);
  const Variable *variable = inst->variable;
  if (variable->storage <= STORAGE_PRIVATE)
    return variable->depends | s->assumed;
  return is_read_only(variable) ? 0 : variable->storage == STORAGE_INPUT ? DEPENDS_ON_CELL : BY_CONTROL;
}

static void spread_call(Spreader *s, Inst *inst, uint8_t control) {
  Function *callee = inst->function;
  add(s, &callee->called_under, inst->kind == OP_ATOMIC ? BY_CONTROL : control);
  for (uint32_t i = 0; i < inst->count; i++) {
    Inst *parameter = callee->parameters.items[i], *argument = inst->operands[i];
    bool is_changed = parameter->kind == OP_VARIABLE;
    add(s, is_changed ? &parameter->variable->depends : &parameter->depends, value_depends(s, argument));
    if (is_changed)
      add(s, &argument->variable->depends, parameter->variable->depends | control | s->assumed);
  }
}

static void spread_value(Spreader *s, Inst *inst, uint8_t control) {
  uint8_t depends = 0;
  for (uint32_t i = 0; i < inst->count; i++)
    depends |= value_depends(s, inst->operands[i]);
  if (callee_of(inst)) {
    spread_call(s, inst, control);
    if (inst->kind == OP_CALL)
      depends = inst->function->result_depends | s->assumed;
  }
  if (inst->kind == OP_BUILTIN && inst->builtin->is_subgroup)
    depends |= DEPENDS_ON_CELL;
  if (inst->kind == OP_LOAD && root_of(inst->operands[0])->storage > STORAGE_PRIVATE)
    depends &= BY_CONTROL;
  for (uint32_t i = 0; (inst->kind == OP_STORE || inst->kind == OP_BUILTIN) && i < inst->count; i++)
    if (is_place(inst->operands[i]))
      add(s, &root_of(inst->operands[i])->depends, depends | control);
  if (inst->kind == OP_RETURN && inst->count)
    add(s, &s->function->result_depends, depends | control);
  if (inst->kind == OP_CHECK || inst->kind == OP_ASSERT || inst->kind == OP_SYNCHRONIZE)
    depends |= control & DEPENDS_ON_CELL;
  inst->depends = depends;
}

static uint8_t under(uint8_t exit, uint8_t condition) {
  return exit ? exit | condition : 0;
}

static Exits join(Exits a, Exits b, uint8_t condition) {
  return (Exits){a.breaks | under(b.breaks, condition), a.continues | under(b.continues, condition),
                 a.returns | under(b.returns, condition)};
}

static Exits spread_block(Spreader *s, const Block *block, uint8_t control);

static Exits spread_inst(Spreader *s, Inst *inst, uint8_t control) {
  if (inst->kind == OP_LOOP) {
    for (uint32_t i = 0; i < inst->count; i++)
      inst->counter_depends |= value_depends(s, inst->operands[i]);
    Exits inner = spread_block(s, inst->inner[0], control | inst->depends);
    add(s, &inst->depends, ((inner.breaks | inner.returns) & BY_CONTROL) | (control & DEPENDS_ON_CELL));
    return (Exits){.returns = under(inner.returns, inst->depends)};
  }
  spread_value(s, inst, control);
  uint8_t condition = inst->depends & BY_CONTROL;
  Exits exits = {inst->kind == OP_WHILE   ? POSSIBLE | condition
                 : inst->kind == OP_BREAK ? POSSIBLE
                                          : 0,
                 inst->kind == OP_CONTINUE ? POSSIBLE : 0, inst->kind == OP_RETURN ? POSSIBLE : 0};
  for (int i = 0; i < count_blocks(inst); i++)
    exits = join(exits, spread_block(s, inst->inner[i], control | condition), condition);
  exits.breaks = inst->kind == OP_SWITCH ? 0 : exits.breaks;
  return exits;
}

static Exits spread_block(Spreader *s, const Block *block, uint8_t control) {
  Exits exits = {0};
  for (Inst *inst = block->first; inst; inst = inst->next) {
    uint8_t earlier = (exits.breaks | exits.continues | exits.returns) & BY_CONTROL;
    exits = join(exits, spread_inst(s, inst, control | earlier), earlier);
  }
  return exits;
}

static void forget(Function *function) {
  function->called_under = function->result_depends = 0;
  FOR_EACH_WITHIN (inst, function->body) {
    inst->depends = inst->counter_depends = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
      Inst *operand = inst->operands[i];
      *(operand->kind == OP_VARIABLE ? &operand->variable->depends : &operand->depends) = 0;
    }
  }
}

void find_dependence(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    forget(functions.items[i]);
  for (uint32_t i = 0; i < unit->signature->parameter_count; i++) {
    const Resource *resource = unit->resources.items[i];
    Inst *own = resource->cell_copy ? resource->cell_copy->place : resource->received;
    if (is_loaded_by_cell(resource->parameter))
      *(own->kind == OP_VARIABLE ? &own->variable->depends : &own->depends) = DEPENDS_ON_CELL;
  }
  Spreader s = {.has_changed = true};
  for (int round = 0; s.has_changed; round++) {
    s = (Spreader){.assumed = round >= MOST_ROUNDS ? BY_CONTROL : 0};
    for (uint32_t i = functions.count; i-- > 0;) {
      s.function = functions.items[i];
      spread_block(&s, s.function->body, s.function->called_under);
    }
  }
}
