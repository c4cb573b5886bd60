#include "compiler/check/internal.h"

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
    bool is_usable = declarations->is_shader && node->kind == NODE_FUNCTION && part != type &&
                     read_image_type(type->name, &(ImageType){0});
    if (!name->value && !name->used && is_opaque_name(type->name) && !is_usable)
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

static TopLevel *add_value(Compilation *c, Declarations *declarations, const Node *node,
                           const char *written) {
  TopName *name = add_name(c, declarations, written);
  if (name->value)
    refuse_second_declaration(c, node);
  return name->value = add_top_level(c, declarations, node);
}

static void add_member(Compilation *c, Declarations *declarations, TopLevel *top) {
  top->member = declarations->members.count;
  PUSH(c, declarations->members, top);
  check_limit(c, top->node->at, LIMIT_MEMBERS, declarations->members.count);
}

static void add_values(Compilation *c, Declarations *declarations, const Node *declaration) {
  const Node *type = child(declaration, 0);
  if (child(type, 0))
    add_value(c, declarations, child(type, 0), child(type, 0)->name);
  for (uint32_t i = 1; i < declaration->children.count; i++) {
    const Node *node = declaration->children.items[i];
    TopLevel *top = add_value(c, declarations, node, node->name);
    top->name = declarations->is_shader && node->qualifiers >> ROLE_UNIFORM & 1 ? node->name : NULL;
    if (top->name && !node->dimensions.count && read_image_type(type->name, &(ImageType){0}))
      add_member(c, declarations, top);
  }
}

// The members of an instance have names that no other can have, such as "params.n".
static void add_block(Compilation *c, Declarations *declarations, const Node *block) {
  for (uint32_t i = 0; i < block->children.count + (block->instance != NULL); i++) {
    bool is_member = i < block->children.count;
    const Node *node = is_member ? child(block, i) : block->instance;
    const char *name =
        is_member && block->instance ? format(c, "%s.%s", block->instance->name, node->name) : node->name;
    TopLevel *top = add_value(c, declarations, node, name);
    top->block = block;
    top->name = name;
    if (is_member)
      add_member(c, declarations, top);
  }
}

static void add_function(Compilation *c, Declarations *declarations, const Node *node) {
  TopName *name = add_name(c, declarations, node->name);
  if (node->qualifiers & QUALIFIER_INTRINSIC) {
    name->is_intrinsic = true;
  } else if (node->kind == NODE_KERNEL) {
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
  declarations->is_shader = request->is_shader;
  for (uint32_t i = 0; i < request->struct_count; i++)
    add_used(c, declarations, or_no_memory(c, type_import(&c->types, request->structs[i])), false);
  for (uint32_t i = 0; i < request->chain_struct_count; i++)
    add_used(c, declarations, request->chain_structs[i], true);
  for (uint32_t i = 0; i < syntax->declarations.count; i++) {
    const Node *node = syntax->declarations.items[i];
    if (node->kind == NODE_DECLARATION)
      add_values(c, declarations, node);
    else if (node->kind == NODE_INTERFACE)
      add_block(c, declarations, node);
    else
      add_function(c, declarations, node);
  }
  return declarations;
}
