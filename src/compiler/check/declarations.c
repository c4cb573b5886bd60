#include "compiler/check/internal.h"

#include "base/numbers.h"
#include "model/term.h"

const TopName *top_name(const Declarations *declarations, const char *name) {
  static const TopName NOTHING;
  const TopName *found = table_find(&declarations->names, name, strlen(name));
  return found ? found : &NOTHING;
}

static TopName *add_name(Compilation *c, Declarations *declarations, const char *name) {
  void **slot = slot_of(c, &declarations->names, name, strlen(name));
  if (!*slot)
    *slot = NEW(c, TopName);
  return *slot;
}

bool is_opaque_name(const char *name) {
  static const char *const KINDS[] = {"sampler", "image", "texture"};
  static const char *const SHAPES[] = {"1D", "2D", "3D", "Cube", "Buffer"};
  if (strcmp(name, "sampler") == 0 || strcmp(name, "samplerShadow") == 0)
    return true;
  for (const char *rest = name; rest <= name + (*name == 'i' || *name == 'u'); rest++)
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
      for (size_t shape = 0; shape < COUNT_OF(SHAPES); shape++)
        if (strncmp(rest, KINDS[kind], strlen(KINDS[kind])) == 0 &&
            strncmp(rest + strlen(KINDS[kind]), SHAPES[shape], strlen(SHAPES[shape])) == 0)
          return true;
  return false;
}

// Aliases such as `i8` and `f32` are common names for variables, so only GLSL's own names are refused.
void check_declared_name(Compilation *c, const Node *node) {
  const Type *type = type_named(node->name);
  if ((type && strcmp(type->name, node->name) == 0) || strncmp(node->name, "gl_", 3) == 0)
    fail(c, node->at, NULL, "'%s' is GLSL's own name, and cannot be declared", node->name);
}

void refuse_second_declaration(Compilation *c, const Node *node) {
  fail(c, node->at, NULL, "'%s' is declared twice", node->name);
}

static const Node *opaque_part(const Declarations *declarations, const Node *node) {
  for (uint32_t i = 0; node->kind != NODE_DECLARATOR && i < node->children.count; i++) {
    const Node *part = child(node, i);
    const Node *type = part && part->kind == NODE_DECLARATOR ? child(part, 0) : part;
    if (!type || type->kind != NODE_TYPE)
      continue;
    const TopName *name = top_name(declarations, type->name);
    if (name->value && name->value->opaque)
      return name->value->opaque;
    if (!name->value && !name->used && is_opaque_name(type->name))
      return type;
  }
  return NULL;
}

static TopLevel *new_top_level(Compilation *c, const Declarations *declarations, const Node *node) {
  check_declared_name(c, node);
  TopLevel *top = NEW(c, TopLevel);
  *top = (TopLevel){.node = node, .opaque = opaque_part(declarations, node)};
  return top;
}

static TopLevel *add_top_level(Compilation *c, Declarations *declarations, const Node *node) {
  TopLevel *top = new_top_level(c, declarations, node);
  PUSH(c, declarations->in_order, top);
  return top;
}

static void add_value(Compilation *c, Declarations *declarations, const Node *node) {
  TopName *name = add_name(c, declarations, node->name);
  if (name->value)
    refuse_second_declaration(c, node);
  name->value = add_top_level(c, declarations, node);
}

static void add_values(Compilation *c, Declarations *declarations, const Node *declaration) {
  const Node *type = child(declaration, 0);
  if (child(type, 0))
    add_value(c, declarations, child(type, 0));
  for (uint32_t i = 1; i < declaration->children.count; i++)
    add_value(c, declarations, declaration->children.items[i]);
}

static void add_function(Compilation *c, Declarations *declarations, const Node *node) {
  TopName *name = add_name(c, declarations, node->name);
  if (node->kind == NODE_KERNEL) {
    if (name->is_kernel)
      refuse_second_declaration(c, node);
    name->is_kernel = true;
  } else if (child(node, 1)) {
    TopLevel *top = add_top_level(c, declarations, node);
    PUSH(c, name->overloads, top);
    check_limit(c, node->at, LIMIT_OVERLOADS, name->overloads.count);
  } else if (name->prototypes.count < MAX_OVERLOADS) {
    TopLevel *top = new_top_level(c, declarations, node);
    PUSH(c, name->prototypes, top);
  }
}

// A struct comes with those inside it. Those of a chain go by their aliases.
static void add_used(Compilation *c, Declarations *declarations, const Type *type, bool has_aliases) {
  type = type_innermost(type, NULL);
  if (type->shape != SHAPE_STRUCT)
    return;
  const char *name = has_aliases ? format(c, STRUCT_ALIAS "%ju", (uintmax_t)(uintptr_t)type) : type->name;
  if (top_name(declarations, name)->used)
    return;
  add_name(c, declarations, name)->used = type;
  for (uint32_t i = 0; i < type->count; i++)
    add_used(c, declarations, type->fields[i].type, has_aliases);
}

Declarations *declarations_of(Compilation *c, const Syntax *syntax, const SourceRequest *request) {
  Declarations *declarations = NEW(c, Declarations);
  for (uint32_t i = 0; i < request->struct_count; i++)
    add_used(c, declarations, or_no_memory(c, type_import(&c->types, request->structs[i])), false);
  for (uint32_t i = 0; i < request->chain_struct_count; i++)
    add_used(c, declarations, request->chain_structs[i], true);
  for (uint32_t i = 0; i < syntax->declarations.count; i++) {
    const Node *node = syntax->declarations.items[i];
    if (node->kind == NODE_DECLARATION)
      add_values(c, declarations, node);
    else
      add_function(c, declarations, node);
  }
  return declarations;
}
