#include "compiler/support/support.h"

#include "compiler/analyse/loops.h"
#include "compiler/check/check.h"
#include "compiler/front/front.h"
#include "compiler/lower/lower.h"
#include "compiler/support/memory.h"
#include "model/records.h"

struct Support {
  Unit *unit;
  const char *file;
  Table bindings;
  LIST(Support *) others;
  Checker *checker;
};

static External *add_binding(Support *support, const char *name) {
  Compilation *c = support->unit->c;
  return *slot_of(c, &support->bindings, name, strlen(name)) = NEW(c, External);
}

void bind_type(Support *support, const char *name, const Type *type) {
  add_binding(support, name)->type = type;
}

void bind_constant(Support *support, const char *name, const Constant *constant) {
  add_binding(support, name)->constant = constant;
}

void bind_flag(Support *support, const char *name, bool value) {
  bind_constant(support, name, constant_integer(support->unit->c, TYPE_BOOL, value));
}

void bind_number(Support *support, const char *name, uint32_t value) {
  bind_constant(support, name, constant_integer(support->unit->c, TYPE_UINT, value));
}

static Symbol *symbol_for(Unit *unit, Variable *variable) {
  Symbol *symbol = NEW(unit->c, Symbol);
  *symbol = (Symbol){.kind = SYMBOL_EXTERNAL,
                     .name = variable->name,
                     .at = unit->at,
                     .type = variable->type,
                     .external = variable};
  return symbol;
}

void bind_variable(Support *support, const char *name, Variable *variable) {
  add_binding(support, name)->variable = symbol_for(support->unit, variable);
}

void bind_function(Support *support, const char *name, Function *function) {
  Compilation *c = support->unit->c;
  Routine *routine = NEW(c, Routine);
  *routine = (Routine){.name = name, .at = function->at, .returns = function->returns, .external = function};
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    Symbol *parameter = NEW(c, Symbol);
    *parameter = (Symbol){.kind = SYMBOL_PARAMETER,
                          .at = function->at,
                          .type = function->parameters.items[i]->type,
                          .role = ROLE_IN,
                          .mode = MODE_CELL_IN};
    PUSH(c, routine->parameters, parameter);
  }
  add_binding(support, name)->routine = routine;
}

void bind_exports(Support *support, Support *other) {
  PUSH(support->unit->c, support->others, other);
}

static bool is_found(External external) {
  return external.type || external.constant || external.variable || external.routine;
}

static External find_binding(Support *support, const char *name) {
  Unit *unit = support->unit;
  const External *bound = table_find(&support->bindings, name, strlen(name));
  bound = bound ? bound : table_find(&unit->bindings->bindings, name, strlen(name));
  if (bound)
    return *bound;
  uint32_t number = shared_number(name);
  return number ? (External){.constant = constant_integer(unit->c, TYPE_UINT, number)}
                : (External){.type = record_type(&unit->c->types, name)};
}

// `T_size` and `T_at`.
static External find_derived(Support *support, const char *name) {
  Unit *unit = support->unit;
  const char *suffix = strrchr(name, '_');
  if (!suffix || (strcmp(suffix, "_size") != 0 && strcmp(suffix, "_at") != 0))
    return (External){0};
  const char *stem = format(unit->c, "%.*s", (int)(suffix - name), name);
  const Type *type = type_named(stem) ? type_named(stem) : find_binding(support, stem).type;
  if (!type)
    return (External){0};
  if (strcmp(suffix, "_size") == 0)
    return (External){.constant = constant_integer(unit->c, TYPE_UINT, type->size)};
  return (External){.variable = symbol_for(unit, memory_view(unit, type, MEMORY_PLAIN, false))};
}

// Each common file may use those before it.
static External find_external(void *data, const char *name) {
  static const char *const COMMON[] = {"space", "fault"};
  Support *support = data;
  External found = find_binding(support, name);
  found = is_found(found) ? found : find_derived(support, name);
  for (uint32_t i = 0; i < support->others.count && !is_found(found); i++)
    found = check_export(support->others.items[i]->checker, name);
  for (int i = 0; i < 2 && !is_found(found) && strcmp(support->file, COMMON[i]) != 0; i++)
    found = check_export(common_support(support->unit, COMMON[i])->checker, name);
  return found;
}

Support *open_support(Unit *unit, const char *file) {
  Compilation *c = unit->c;
  Declarations **declarations = (Declarations **)made_once(unit, "declarations %s", file);
  if (!*declarations) {
    SourceRequest request = {.path = format(c, "support/%s.glsl", file), .includes = INCLUDE_EMBEDDED};
    *declarations = declarations_of(c, read_source(c, &request), &request);
  }
  Support *support = NEW(c, Support);
  *support = (Support){.unit = unit, .file = file};
  support->checker = support_checker(c, *declarations, find_external, support);
  return support;
}

Support *common_support(Unit *unit, const char *file) {
  Support **support = (Support **)made_once(unit, "support %s", file);
  return *support = *support ? *support : open_support(unit, file);
}

Function *support_function(Support *support, const char *name) {
  const Routine *routine = check_export(support->checker, name).routine;
  if (!routine)
    fail_internally(support->unit->c, "%s.glsl has no function %s", support->file, name);
  return lower_support_routine(support->unit, routine);
}

Variable *support_variable(Support *support, const char *name) {
  const Symbol *symbol = check_export(support->checker, name).variable;
  if (!symbol)
    fail_internally(support->unit->c, "%s.glsl has no variable %s", support->file, name);
  return lower_support_variable(support->unit, symbol);
}

Inst *call_support(Builder *b, Support *support, const char *name, uint32_t count, Inst *const *arguments) {
  return build_call(b, support_function(support, name), count, arguments);
}

Inst *call_common(Builder *b, const char *file, const char *name, uint32_t count, Inst *const *arguments) {
  return call_support(b, common_support(b->unit, file), name, count, arguments);
}

void add_to_hook(Support *support, Hook hook, const char *name) {
  Builder b = builder_in_hook(support->unit, hook);
  call_support(&b, support, name, 0, NULL);
}

void start_support(Unit *unit) {
  static const struct {
    const char *name, *glsl;
    const Type *type;
  } INPUTS[] = {{"lane", "gl_LocalInvocationIndex", TYPE_UINT},
                {"dispatched_group", "gl_WorkGroupID", TYPE_VECTOR(UINT, 3)},
                {"dispatched_groups", "gl_NumWorkGroups", TYPE_VECTOR(UINT, 3)},
                {"real_subgroup", "gl_SubgroupID", TYPE_UINT},
                {"real_subgroups", "gl_NumSubgroups", TYPE_UINT},
                {"subgroup_lane", "gl_SubgroupInvocationID", TYPE_UINT}};
  Compilation *c = unit->c;
  const Shape *shape = unit->shape;
  Support *all = unit->bindings = NEW(c, Support);
  all->unit = unit;
  for (size_t i = 0; i < sizeof INPUTS / sizeof *INPUTS; i++)
    bind_variable(all, INPUTS[i].name, new_variable(unit, STORAGE_INPUT, INPUTS[i].glsl, INPUTS[i].type));
  bind_variable(all, "head", argument_at(unit, 0, or_no_memory(c, record_type(&c->types, "ArgumentHeader"))));

  const Constant **tile = NEW_ARRAY(c, const Constant *, 3);
  for (int axis = 0; axis < 3; axis++)
    tile[axis] = constant_integer(c, TYPE_UINT, shape->tile[axis]);
  bind_constant(all, "TILE", constant_of_parts(c, TYPE_VECTOR(UINT, 3), tile));
  bind_flag(all, "HAS_TILE", shape->tile[0] > 0);
  bind_flag(all, "KNOWS_TILE", unit->signature->tiled);
  bind_number(all, "ROWS", shape->tile[0] > 0 ? shape->unroll : 1);
  bind_number(all, "THREADS", shape->threads);
  bind_number(all, "DIMENSIONS", shape->dimensions);
  bind_number(all, "SUBGROUP_SIZE", unit->device->subgroup_size);
  bind_flag(all, "IS_CPU", unit->device->is_cpu);
  bind_flag(all, "IS_DEBUG", shape->kind == PLAN_DEBUG);
  bind_number(all, "GRACE_TURNS", GRACE_TURNS);
  bind_number(all, "AMONG_SUBGROUP", AMONG_SUBGROUP);
  bind_number(all, "AMONG_TILE", AMONG_TILE);
  bind_number(all, "AMONG_DEVICE", AMONG_DEVICE);
  bind_flag(all, "HAS_BUDGET", unit->device->quirks.loop_cap > 0);
  bind_flag(all, "SPINS", unit->spin != NULL);
}
