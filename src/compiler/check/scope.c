#include "compiler/check/library.h"

#include "base/numbers.h"

struct Binding {
  const char *name;
  External meaning;
  uint32_t position; // among the bindings
  Binding *hidden;
};

void count_operations(Checker *checker, Position at, uint64_t count) {
  if (checker->is_first_time)
    check_limit(checker->c, at, LIMIT_SOURCE_OPERATIONS, checker->declarations->operations += count);
}

static void reach_depth(Checker *checker, Position at, uint32_t depth) {
  check_limit(checker->c, at, LIMIT_TOTAL_NESTING, depth);
  checker->deepest = (uint32_t)larger(checker->deepest, depth);
}

void descend(Checker *checker, Position at) {
  reach_depth(checker, at, ++checker->depth);
  count_operations(checker, at, 1);
}

void ascend(Checker *checker) {
  checker->depth--;
}

static void **innermost_binding(Checker *checker, const char *name) {
  return slot_of(checker->c, &checker->locals, name, strlen(name));
}

uint32_t open_scope(Checker *checker) {
  uint32_t outer = checker->frame.first_in_scope;
  checker->frame.first_in_scope = checker->bindings.count;
  return outer;
}

void close_scope(Checker *checker, uint32_t outer) {
  while (checker->bindings.count > checker->frame.first_in_scope) {
    const Binding *binding = checker->bindings.items[--checker->bindings.count];
    *innermost_binding(checker, binding->name) = binding->hidden;
  }
  checker->frame.first_in_scope = outer;
}

Frame enter_top_level(Checker *checker, Position at) {
  descend(checker, at);
  Frame outer = checker->frame;
  checker->frame =
      (Frame){.first_visible = checker->bindings.count, .first_in_scope = checker->bindings.count};
  return outer;
}

void leave_top_level(Checker *checker, Frame outer) {
  close_scope(checker, 0);
  checker->frame = outer;
  ascend(checker);
}

void declare_name(Checker *checker, const Node *node, External meaning) {
  Compilation *c = checker->c;
  check_declared_name(c, node);
  void **slot = innermost_binding(checker, node->name);
  Binding *hidden = *slot, *binding = NEW(c, Binding);
  if (hidden && hidden->position >= checker->frame.first_in_scope)
    refuse_second_declaration(c, node);
  *binding = (Binding){node->name, meaning, checker->bindings.count, hidden};
  *slot = binding;
  PUSH(c, checker->bindings, binding);
}

Definition *definition_of(Checker *checker, TopLevel *top) {
  uintptr_t key = (uintptr_t)top;
  void **slot = slot_of(checker->c, &checker->definitions, &key, sizeof key);
  if (!*slot) {
    Definition *definition = NEW(checker->c, Definition);
    definition->top = top;
    *slot = definition;
  }
  return *slot;
}

static void check_definition(Checker *checker, Definition *definition) {
  const Node *node = definition->top->node;
  bool is_function = node->kind == NODE_FUNCTION;
  uint32_t deepest = checker->deepest, call_depth = checker->call_depth;
  checker->deepest = checker->depth;
  checker->call_depth = is_function ? call_depth + 1 : 0;
  check_limit(checker->c, node->at, LIMIT_CALL_LEVELS, checker->call_depth);
  if (checker->is_first_time)
    definition->top->is_reached = true;

  definition->state = BEING_CHECKED;
  Frame outer = enter_top_level(checker, node->at);
  checker->define(checker, definition);
  definition->calls = is_function ? checker->frame.calls + 1 : 0;
  leave_top_level(checker, outer);
  definition->state = CHECKED;

  // Later stages walk into code, but not into a type or a folded constant.
  const Symbol *variable = definition->meaning.variable;
  if (is_function || (variable && !variable->constant))
    definition->nesting = checker->deepest - checker->depth;
  checker->deepest = deepest;
  checker->call_depth = call_depth;
}

External use_definition(Checker *checker, Definition *definition, Position at) {
  const Node *node = definition->top->node;
  if (definition->state == BEING_CHECKED && node->kind == NODE_FUNCTION)
    fail(checker->c, at, NULL, "'%s' calls itself, and GLSL has no recursion", node->name);
  if (definition->state == BEING_CHECKED)
    fail(checker->c, node->at, NULL, "'%s' is defined in terms of itself", node->name);
  if (definition->state == UNCHECKED)
    check_definition(checker, definition);
  check_limit(checker->c, at, LIMIT_CALL_LEVELS, checker->call_depth + definition->calls);
  checker->frame.calls = (uint32_t)larger(checker->frame.calls, definition->calls);
  reach_depth(checker, at, checker->depth + definition->nesting);
  return definition->meaning;
}

static const Binding *visible_binding(const Checker *checker, const char *name) {
  const Binding *binding = table_find(&checker->locals, name, strlen(name));
  return binding && binding->position >= checker->frame.first_visible ? binding : NULL;
}

static bool is_something(External meaning) {
  return meaning.type || meaning.constant || meaning.value || meaning.variable || meaning.routine;
}

const Type *random_type(Checker *checker, Position at) {
  Checker *library = random_library(checker);
  TopLevel *declared = top_name(library->declarations, "Random")->value;
  return use_definition(library, definition_of(library, declared), at).type;
}

static External library_meaning(Checker *checker, const Node *node) {
  if (strcmp(node->name, "Random") != 0)
    return (External){.value = library_constant(checker->c, node->name)};
  if (node->kind == NODE_CALL && !node->dimensions.count)
    fail(checker->c, node->at, "write random(seed)", "a Random has no constructor");
  return (External){.type = random_type(checker, node->at)};
}

static External meaning_of(Checker *checker, const Node *node, bool wants_globals) {
  const Binding *binding = visible_binding(checker, node->name);
  if (binding)
    return binding->meaning;
  const TopName *name = top_name(checker->declarations, node->name);
  if (name->value && !wants_globals && name->value->node->kind != NODE_STRUCT)
    return (External){0};
  if (name->value)
    return use_definition(checker, definition_of(checker, name->value), node->at);
  if (name->used)
    return (External){.type = name->used};
  if (checker->find && !name->overloads.count) {
    External found = checker->find(checker->find_data, node->name);
    if (is_something(found))
      return found;
  }
  const Type *type = type_named(node->name);
  return type || declares_function(checker, node->name) ? (External){.type = type}
                                                        : library_meaning(checker, node);
}

External look_up(Checker *checker, const Node *node) {
  return meaning_of(checker, node, true);
}

External look_up_type(Checker *checker, const Node *node) {
  return meaning_of(checker, node, false);
}

bool is_free_name(Checker *checker, const Node *node, const char *name) {
  return node->kind == NODE_NAME && strcmp(node->name, name) == 0 && !is_something(look_up(checker, node));
}

const char *suggestion_hint(Compilation *c, const Suggestion *suggestion) {
  bool is_news = suggestion->best[0] && strcmp(suggestion->best, suggestion->wrong) != 0;
  return is_news ? format(c, "did you mean '%s'?", suggestion->best) : NULL;
}

const char *choices_hint(Compilation *c, const char *wrong, const void *rows, size_t count, size_t stride) {
  Suggestion suggestion;
  suggestion_start(&suggestion, wrong);
  Text all = {0};
  for (size_t i = 0; i < count; i++) {
    const char *name = *(const char *const *)((const char *)rows + i * stride);
    suggestion_offer(&suggestion, name);
    text_add(c, &all, "%s%s", i ? ", " : "the choices are ", name);
  }
  return suggestion.best[0] ? suggestion_hint(c, &suggestion) : all.text;
}

static void offer_type(void *suggestion, const char *name, const Type *type) {
  (void)type;
  suggestion_offer(suggestion, name);
}

static unsigned kinds_of(const TopName *name) {
  bool is_struct = name->value && name->value->node->kind == NODE_STRUCT;
  return (name->value && !is_struct ? NAMES_VARIABLES : 0) | (is_struct || name->used ? NAMES_TYPES : 0) |
         (name->overloads.count ? NAMES_FUNCTIONS : 0);
}

void offer_visible_names(const Checker *checker, Suggestion *suggestion, unsigned kinds) {
  for (uint32_t i = checker->frame.first_visible; i < checker->bindings.count; i++) {
    const Binding *binding = checker->bindings.items[i];
    if (kinds & (binding->meaning.type ? NAMES_TYPES : NAMES_VARIABLES))
      suggestion_offer(suggestion, binding->name);
  }
  const Table *names = &checker->declarations->names;
  for (uint32_t i = 0; i < names->capacity; i++)
    if (names->entries[i].key && kinds & kinds_of(names->entries[i].value))
      suggestion_offer(suggestion, names->entries[i].key);
  offer_library_names(suggestion, kinds);
  if (kinds & NAMES_TYPES)
    type_each_name(offer_type, suggestion);
}
