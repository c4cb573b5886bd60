// The top level: functions, kernels, and the ways into the checker.
#include "compiler/check/shader.h"

#include "base/numbers.h"

static Routine *start_routine(Checker *checker, const Node *node) {
  Routine *routine = checker->frame.routine = NEW(checker->c, Routine);
  *routine =
      (Routine){.name = node->name, .at = node->at, .is_precise = node->qualifiers & QUALIFIER_PRECISE};
  return routine;
}

static bool are_alike(const Formal *a, const Formal *b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (a[i].type != b[i].type || a[i].key_type != b[i].key_type || a[i].axes != b[i].axes ||
        (a[i].mode != b[i].mode && (mode_is_by_name(a[i].mode) || mode_is_by_name(b[i].mode))))
      return false;
  return true;
}

static void refuse_earlier_twin(Checker *checker, Definition *function) {
  const Node *node = function->top->node;
  TopLevel *const *earlier = top_name(checker->declarations, node->name)->overloads.items;
  for (; *earlier != function->top; earlier++)
    if (!(*earlier)->opaque && parameter_count((*earlier)->node) == parameter_count(node) &&
        are_alike(formals_of(checker, definition_of(checker, *earlier)), function->formals,
                  parameter_count(node)))
      fail(checker->c, node->at, NULL, "'%s' is declared twice, with the same parameters", node->name);
}

static const Routine *check_function(Checker *checker, Definition *function) {
  const Node *node = function->top->node, *result = child(node, 0);
  if (node->qualifiers & ~(QUALIFIER_PRECISE | QUALIFIER_CONST))
    fail(checker->c, node->at, NULL, "a function's result can have no qualifier but 'precise'");
  const Formal *formals = formals_of(checker, function);
  Routine *routine = start_routine(checker, node);
  if (strcmp(result->name, "void") != 0 || result->dimensions.count)
    routine->returns = check_written_type(checker, result, &result->dimensions, NULL);
  for (uint32_t i = 0; i < parameter_count(node); i++) {
    Symbol *parameter = declare_parameter(checker, child(node, FIRST_PARAMETER + i), &formals[i], false);
    PUSH(checker->c, routine->parameters, parameter);
  }
  if (!child(node, 1))
    return routine;
  refuse_earlier_twin(checker, function);
  routine->body = check_statements(checker, child(node, 1));
  // As in GLSL, one `return` anywhere will do. In support code it may have been dropped.
  if (routine->returns && !checker->frame.returns_value && !checker->find)
    fail(checker->c, node->at, NULL, "'%s' does not return a value, but its type is %s", node->name,
         routine->returns->name);
  return routine;
}

static void define(Checker *checker, Definition *definition) {
  const Node *node = definition->top->node;
  if (node->kind == NODE_FUNCTION)
    definition->meaning.routine = check_function(checker, definition);
  else if (node->kind == NODE_STRUCT)
    definition->meaning.type = check_struct(checker, node);
  else if (definition->top->name)
    definition->meaning.variable = check_uniform(checker, definition->top);
  else
    definition->meaning.variable = check_variable(checker, node, SYMBOL_GLOBAL);
  apply_specialization(checker->c, definition->top, definition->meaning.variable);
}

Checker *new_checker(Compilation *c, Declarations *declarations, bool is_first_time) {
  Checker *checker = NEW(c, Checker);
  *checker = (Checker){.c = c,
                       .declarations = declarations,
                       .is_first_time = is_first_time,
                       .expression = check_expression,
                       .define = define};
  return checker;
}

static External meaning_of(Checker *checker, TopLevel *top) {
  return use_definition(checker, definition_of(checker, top), top->node->at);
}

static void fix_tile(Checker *checker, const Node *kernel, uint32_t *tile) {
  for (uint32_t axis = 0; axis < 3; axis++) {
    const Node *size = axis < kernel->dimensions.count ? kernel->dimensions.items[axis] : NULL;
    tile[axis] = size ? (uint32_t)smaller(check_extent(checker, size, "a tile's size"), INT32_MAX) : 1;
  }
  memcpy(checker->tile, tile, sizeof checker->tile);
  if (checker->is_first_time)
    memcpy(checker->declarations->tile, tile, sizeof checker->tile);
}

const Routine *check_kernel(Compilation *c, Declarations *declarations, const Node *kernel,
                            bool is_first_time) {
  Checker *checker = new_checker(c, declarations, is_first_time);
  Routine *routine = start_routine(checker, kernel);
  if (kernel->dimensions.count)
    fix_tile(checker, kernel, routine->tile);
  if (declarations->is_shader)
    memcpy(routine->tile, memcpy(checker->tile, declarations->tile, sizeof checker->tile),
           sizeof routine->tile);
  for (uint32_t i = 0; i < parameter_count(kernel); i++) {
    const Node *declarator = child(kernel, FIRST_PARAMETER + i);
    Formal formal = check_formal(checker, declarator, true);
    Symbol *parameter = declare_parameter(checker, declarator, &formal, true);
    PUSH(c, routine->parameters, parameter);
  }
  routine->body = check_statements(checker, child(kernel, 1));
  return routine;
}

Interface *check_interface(Compilation *c, Declarations *declarations, const Node *main,
                           const SourceRequest *request, TypeTable *types) {
  Checker *checker = new_checker(c, declarations, true);
  specialize(checker, main, request);
  return describe_interface(checker, types);
}

void check_rest(Compilation *c, Declarations *declarations) {
  Checker *checker = new_checker(c, declarations, true);
  checker->will_not_run = true;
  memcpy(checker->tile, declarations->tile, sizeof checker->tile);
  for (uint32_t i = 0; i < declarations->in_order.count; i++) {
    TopLevel *top = declarations->in_order.items[i];
    if (!top->is_reached && !top->opaque)
      meaning_of(checker, top);
  }
}

TypeList check_structs(Compilation *c, Declarations *declarations) {
  Checker *checker = new_checker(c, declarations, false);
  TypeList structs = {0};
  for (uint32_t i = 0; i < declarations->in_order.count; i++) {
    TopLevel *top = declarations->in_order.items[i];
    const Type *type = top->node->kind == NODE_STRUCT ? meaning_of(checker, top).type : NULL;
    if (type)
      PUSH(c, structs, type);
  }
  return structs;
}

Checker *support_checker(Compilation *c, Declarations *declarations, FindExternal find, void *data) {
  Checker *checker = new_checker(c, declarations, false);
  checker->find = find;
  checker->find_data = data;
  return checker;
}

External check_export(Checker *checker, const char *name) {
  const TopName *found = top_name(checker->declarations, name);
  TopLevel *top = found->overloads.count == 1 ? found->overloads.items[0] : found->value;
  External meaning = top ? meaning_of(checker, top) : (External){0};
  return meaning.variable && meaning.variable->constant ? (External){.constant = meaning.variable->constant}
                                                        : meaning;
}
