#include "compiler/lower/lowering.h"

static Inst *lower_access(Lowering *l, const Expr *expr);
static Inst **lower_operands(Lowering *l, const Expr *expr, uint32_t first);

static Builder *at(Lowering *l, const Expr *expr) {
  l->scope.b.at = expr->at;
  return &l->scope.b;
}

// How a fault names the array; NULL if it is no variable's.
static const char *name_of(Compilation *c, const Expr *expr) {
  if (expr->kind == EXPR_SYMBOL)
    return expr->symbol->name;
  bool is_part = expr->kind == EXPR_INDEX || expr->kind == EXPR_FIELD || expr->kind == EXPR_SWIZZLE;
  const Expr *base = is_part ? expr->operands.items[0] : NULL;
  const char *name = base ? name_of(c, base) : NULL;
  return name && expr->kind == EXPR_FIELD && strlen(name) < MAX_NAME_LENGTH
             ? format(c, "%s.%s", name, base->type->fields[expr->position].name)
             : name;
}

static Inst *length_at(Lowering *l, Inst *place) {
  const Resource *resource = place->type->count ? NULL : root_of(place)->resource;
  return resource ? resource->length : build_integer(&l->scope.b, TYPE_INT, place->type->count);
}

// Only a variable can be indexed.
static Inst *as_place(Lowering *l, Inst *access) {
  if (is_place(access))
    return access;
  return access->kind == OP_CONSTANT ? table_of(l->unit, access) : build_temporary(&l->scope.b, access);
}

static Inst *part_of(Builder *b, Inst *access, uint32_t position) {
  return is_place(access) ? build_part(b, access, position) : build_extract(b, access, position);
}

static Inst *lower_index(Lowering *l, const Expr *expr) {
  Compilation *c = l->unit->c;
  const Expr *array = expr->operands.items[0], *written = expr->operands.items[1];
  if (expr->kind == EXPR_TEXEL || (array->kind == EXPR_SYMBOL && array->symbol->axes)) {
    Inst **operands = lower_operands(l, expr, 1);
    return lower_grid_element(l, expr, operands[0], operands + 1);
  }
  Inst *base = lower_access(l, array), *index = lower_value(l, written);
  Builder *b = at(l, written);
  int64_t position;
  if (is_integer_constant(index, &position) && position >= 0 && position < base->type->count)
    return part_of(b, base, (uint32_t)position);
  base = as_place(l, base);
  const Variable *root = root_of(base);
  if (base->kind == OP_VARIABLE && root->resource && root->resource->parameter->key_type)
    return build(b, OP_KEY, base->type->element, INSTS(base, index));
  if (l->is_support)
    return build_element(b, base, index);
  const char *name = base->kind == OP_VARIABLE && root->resource ? root->name : name_of(c, array);
  Inst *fits = build(b, OP_CHECK, TYPE_BOOL, INSTS(index, length_at(l, base)));
  const char *length = base->type->count ? format(c, "%u", base->type->count) : SHOW_LENGTH;
  fits->fault = new_fault(l->unit, ERROR_BOUNDS, b->at,
                          format(c, "index " SHOW_INDEX " is outside %s, of length %s, in cell " SHOW_CELL,
                                 name ? format(c, "'%s'", name) : "a value", length),
                          NULL);
  return build(b, OP_PART, base->type->element, INSTS(base, build_convert(b, index, TYPE_INT), fits));
}

// A place where the expression is one, and otherwise its value.
static Inst *lower_access(Lowering *l, const Expr *expr) {
  if (expr->constant)
    return constant_inst(l->unit, expr->constant);
  if (expr->kind == EXPR_SYMBOL)
    return symbol_binding(l, expr->symbol);
  if (expr->kind == EXPR_INDEX || expr->kind == EXPR_TEXEL)
    return lower_index(l, expr);
  bool is_component = expr->kind == EXPR_SWIZZLE && expr->type->shape == SHAPE_SCALAR;
  if (expr->kind != EXPR_FIELD && !is_component)
    return lower_value(l, expr);
  bool named_rows = l->unit->signature->names_rows;
  Inst *base = lower_access(l, expr->operands.items[0]);
  if (takes_x_of_fact(expr))
    l->unit->signature->names_rows = named_rows;
  return part_of(at(l, expr), base, is_component ? expr->components[0] : expr->position);
}

static Target lower_target(Lowering *l, const Expr *expr) {
  if (expr->kind == EXPR_SWIZZLE && expr->type->shape == SHAPE_VECTOR)
    return (Target){lower_access(l, expr->operands.items[0]), expr};
  return (Target){lower_access(l, expr), NULL};
}

static Inst *lower_read(Lowering *l, const Expr *expr) {
  Target target = lower_target(l, expr);
  at(l, expr);
  if (is_place(target.place))
    return read_target(l, target);
  return target.swizzle ? lower_swizzle(l, target.place, expr) : target.place;
}

// From `first` on.
static Inst **lower_operands(Lowering *l, const Expr *expr, uint32_t first) {
  Inst **values = NEW_ARRAY(l->unit->c, Inst *, expr->operands.count);
  for (uint32_t i = 0; i < expr->operands.count; i++)
    values[i] =
        i < first ? lower_access(l, expr->operands.items[i]) : lower_value(l, expr->operands.items[i]);
  at(l, expr);
  return values;
}

// Whether a block is so cheap and harmless that it may as well always run.
static bool can_flatten(const Block *block) {
  enum { MOST_FLATTENED = 12 };
  int count = 0;
  for (const Inst *inst = block->first; inst; inst = inst->next) {
    bool is_own = (inst->kind == OP_LOAD || inst->kind == OP_PART) &&
                  is_at_hand(root_of(inst->operands[0])) && !type_is_large(inst->type);
    bool is_slow = (inst->kind == OP_BINARY && operator_divides(inst->op)) || inst->kind == OP_BUILTIN;
    if (++count > MOST_FLATTENED || is_slow || !(is_own || is_pure(inst)))
      return false;
  }
  return true;
}

// `?:`, `&&` and `||`. A missing branch gives the condition's own value.
static Inst *lower_branches(Lowering *l, const Expr *expr, const Expr *if_true, const Expr *if_false) {
  Inst *condition = lower_value(l, expr->operands.items[0]);
  Builder outer = *at(l, expr), ends[2];
  Inst *branch = build(&outer, OP_IF, NULL, 1, &condition), *values[2];
  for (int i = 0; i < 2; i++) {
    const Expr *taken = i == 0 ? if_true : if_false;
    l->scope.b = builder_inside(l->unit, branch, i);
    values[i] = taken ? lower_value(l, taken) : build_bool(&outer, i == 0);
    ends[i] = l->scope.b;
  }
  l->scope.b = outer;
  if (!expr->type)
    return NULL;
  if (!type_is_plain(expr->type) || !can_flatten(branch->inner[0]) || !can_flatten(branch->inner[1])) {
    Inst *result = new_variable(l->unit, STORAGE_LOCAL, "chosen", expr->type)->place;
    for (int i = 0; i < 2; i++)
      build_store(&ends[i], result, values[i]);
    return build_load(&outer, result);
  }
  for (int i = 0; i < 2; i++)
    for (Inst *inst; (inst = branch->inner[i]->first);) {
      remove_inst(inst);
      insert_inst(branch->block, branch, inst);
    }
  remove_inst(branch);
  if (if_true && if_false)
    return build_select(&outer, condition, values[0], values[1]);
  return build_binary(&outer, expr->op, condition, values[if_true ? 0 : 1]);
}

static Inst *lower_operator(Lowering *l, const Expr *expr) {
  if (expr->op == OPERATOR_AND)
    return lower_branches(l, expr, expr->operands.items[1], NULL);
  if (expr->op == OPERATOR_OR)
    return lower_branches(l, expr, NULL, expr->operands.items[1]);
  Inst **values = lower_operands(l, expr, 0);
  if ((expr->op == OPERATOR_EQUAL || expr->op == OPERATOR_NOT_EQUAL) && expr->type == TYPE_BOOL)
    return lower_equality(l, expr->op, values[0], values[1]);
  return lower_binary(l, expr->op, values[0], values[1]);
}

static Inst *lower_assignment(Lowering *l, const Expr *expr) {
  Target target = lower_target(l, expr->operands.items[0]);
  Inst *value = lower_value(l, expr->operands.items[1]), *old = NULL;
  Builder *b = at(l, expr);
  if (expr->op) {
    old = read_target(l, target);
    value = lower_binary(l, expr->op, build_convert(b, old, expr->operating), value);
    value = build_convert(b, value, type_scalar(old->type));
  }
  write_target(l, target, value);
  return expr->is_postfix ? old : value;
}

static bool may_assign(const Expr *expr) {
  for (uint32_t i = 0; !expr->constant && i < expr->operands.count; i++)
    if (may_assign(expr->operands.items[i]) ||
        (expr->kind == EXPR_CALL && !mode_only_reads(expr->routine->parameters.items[i]->mode)))
      return true;
  return expr->kind == EXPR_ASSIGN || (expr->builtin && expr->builtin->outputs);
}

// Whether a helper may be able to read a large `in` argument where it lies.
static bool needs_no_copy(const Expr *call, uint32_t i) {
  const Symbol *formal = call->routine->parameters.items[i];
  if (call->routine->external || !type_is_large(formal->type) || formal->is_written)
    return false;
  for (uint32_t later = i + 1; later < call->operands.count; later++)
    if (may_assign(call->operands.items[later]))
      return false;
  return true;
}

static Inst *lower_arguments(Lowering *l, const Expr *call) {
  Target *arguments = NEW_ARRAY(l->unit->c, Target, call->operands.count);
  for (uint32_t i = 0; i < call->operands.count; i++) {
    Mode mode = call->routine ? call->routine->parameters.items[i]->mode : MODE_NONE;
    bool reads_in_place = mode == MODE_ARRAY_IN || (mode == MODE_CELL_IN && needs_no_copy(call, i));
    bool is_target = call->builtin ? call->builtin->outputs >> i & 1
                                   : mode == MODE_CELL_OUT || mode_is_by_name(mode) || reads_in_place;
    const Expr *argument = call->operands.items[i];
    arguments[i] = is_target ? lower_target(l, argument) : (Target){lower_value(l, argument), NULL};
    Variable *root = mode == MODE_CELL_IN ? root_of(arguments[i].place) : NULL;
    if (root && !is_read_only(root) && !is_out_of_reach(root))
      arguments[i].place = read_target(l, arguments[i]);
    if (reads_in_place && arguments[i].place->kind == OP_CONSTANT)
      arguments[i].place = as_place(l, arguments[i].place);
  }
  at(l, call);
  return lower_call(l, call, arguments);
}

// The next value, as a function of the old one and the operands.
static Function *lower_update(Lowering *l, const Expr *expr, Inst **operands) {
  // Merges with one function commute, so they must be seen to have the same.
  Function **merge =
      (Function **)made_once(l->unit, "merge %s %p", expr->text, (const void *)operands[0]->type);
  if (expr->operation == ATOMIC_MERGE && *merge)
    return *merge;
  Scope outer = enter_function(l, "update", expr->at, operands[0]->type);
  l->scope.operands = NEW_ARRAY(l->unit->c, Inst *, expr->operands.count);
  for (uint32_t i = 0; i < expr->operands.count; i++)
    l->scope.operands[i] = add_parameter(l->unit, l->scope.function, operands[i]->type);
  Inst *next = lower_value(l, expr->update);
  build_return(&l->scope.b, next);
  *merge = expr->operation == ATOMIC_MERGE ? l->scope.function : *merge;
  return leave_function(l, outer);
}

static Inst *lower_atomic(Lowering *l, const Expr *expr) {
  Inst **operands = lower_operands(l, expr, 1);
  if (operands[0]->type != expr->operands.items[0]->type)
    fail(l->unit->c, expr->at, NULL,
         "an atomic needs an image of one 32-bit number, such as r32ui, and not of %s",
         operands[0]->type->name);
  Function *update = expr->update ? lower_update(l, expr, operands) : NULL;
  Inst *atomic = build(&l->scope.b, OP_ATOMIC, expr->type, expr->operands.count, operands);
  atomic->op = expr->operation;
  atomic->ordering = expr->ordering;
  atomic->function = update;
  return atomic;
}

static void lower_synchronize(Lowering *l, const Expr *expr) {
  Unit *unit = l->unit;
  build_synchronize(at(l, expr), expr->waits, expr->orders);
  if (l->is_support)
    return;
  unit->uses_subgroups |= expr->waits == AMONG_SUBGROUP || strncmp(expr->text, "subgroup", 8) == 0;
  unit->has_barriers |= expr->waits == AMONG_TILE;
  unit->has_subgroup_barriers |= expr->waits == AMONG_SUBGROUP;
}

static void lower_report(Lowering *l, const Expr *expr) {
  Inst **values = lower_operands(l, expr, 0);
  bool prints = expr->kind == EXPR_PRINT;
  char *text = prints ? NULL : format(l->unit->c, "%.400s", expr->text ? expr->text : "an assertion failed");
  build(&l->scope.b, prints ? OP_PRINT : OP_ASSERT, NULL, expr->operands.count, values)->fault = new_fault(
      l->unit, ERROR_ASSERT, expr->at,
      prints ? expr->text : format(l->unit->c, "%s, in cell " SHOW_CELL, without_controls(text)), NULL);
  l->unit->prints |= prints;
}

Inst *lower_value(Lowering *l, const Expr *expr) {
  if (expr->constant)
    return constant_inst(l->unit, expr->constant);
  Builder *b = at(l, expr);
  switch (expr->kind) {
  case EXPR_FACT:
    return lower_fact(l, expr);
  case EXPR_LENGTH:
    return length_at(l, lower_access(l, expr->operands.items[0]));
  case EXPR_SIDES:
    return build_construct(b, expr->type, root_of(lower_access(l, expr->operands.items[0]))->resource->sides);
  case EXPR_IMAGE_LOAD:
    return lower_image_load(l, expr->type, lower_operands(l, expr, 1)[0]);
  case EXPR_IMAGE_STORE: {
    Inst **operands = lower_operands(l, expr, 1);
    lower_image_store(l, operands[0], operands[1]);
    return NULL;
  }
  case EXPR_CONVERT:
    return build_convert(b, lower_operands(l, expr, 0)[0], type_scalar(expr->type));
  case EXPR_CONSTRUCT:
    return lower_construct(l, expr->type, expr->operands.count, lower_operands(l, expr, 0));
  case EXPR_UNARY:
    return lower_unary(l, expr->op, lower_operands(l, expr, 0)[0]);
  case EXPR_BINARY:
    return lower_operator(l, expr);
  case EXPR_COMMA:
    return lower_operands(l, expr, 0)[1];
  case EXPR_CHOICE:
    return lower_branches(l, expr, expr->operands.items[1], expr->operands.items[2]);
  case EXPR_ASSIGN:
    return lower_assignment(l, expr);
  case EXPR_CALL:
  case EXPR_BUILTIN:
    return lower_arguments(l, expr);
  case EXPR_ATOMIC:
    return lower_atomic(l, expr);
  case EXPR_OPERAND:
    return l->scope.operands[expr->position];
  case EXPR_PUSH:
    return build(b, OP_PUSH, expr->type, 2, lower_operands(l, expr, 1));
  case EXPR_CONTAINS:
    return build(b, OP_CONTAINS, TYPE_BOOL, 2, lower_operands(l, expr, 1));
  case EXPR_SYNCHRONIZE:
    lower_synchronize(l, expr);
    return NULL;
  case EXPR_ASSERT:
  case EXPR_PRINT:
    lower_report(l, expr);
    return NULL;
  default:
    return lower_read(l, expr);
  }
}
