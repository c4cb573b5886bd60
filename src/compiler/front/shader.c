// The top level of a plain shader: layouts, blocks, and a `main` that becomes its kernel.
#include "compiler/front/front.h"
#include "compiler/front/parser.h"
#include "compiler/front/preprocess.h"

#include "base/numbers.h"

enum { STORAGES = QUALIFIER_BUFFER | 1 << ROLE_UNIFORM, STAGE_VARIABLES = 1 << ROLE_IN | 1 << ROLE_OUT };

typedef struct {
  Parser *p;
  Syntax *syntax;
  Node *workgroup;   // the layout of `in`
  Node *defaults[2]; // of uniform blocks, and of buffer blocks
  Table references;  // the names of buffer references
} Reader;

static void refuse_other_stages(const Parser *p) {
  // Later stages have the names of earlier ones too, so they come first.
  static const struct {
    const char *stage, *names[6];
  } SIGNS[] = {
      {"ray tracing",
       {"gl_LaunchIDEXT", "rayPayloadEXT", "rayPayloadInEXT", "hitAttributeEXT", "callableDataInEXT"}},
      {"mesh", {"SetMeshOutputsEXT", "gl_MeshVerticesEXT", "gl_MeshVerticesNV"}},
      {"task", {"EmitMeshTasksEXT", "gl_TaskCountNV"}},
      {"geometry", {"EmitVertex", "EndPrimitive"}},
      {"tessellation", {"gl_TessLevelOuter", "gl_TessCoord"}},
      {"vertex", {"gl_Position", "gl_VertexIndex", "gl_VertexID"}},
      {"fragment", {"gl_FragCoord", "gl_FragColor", "gl_FragDepth", "subpassLoad", "discard"}},
  };
  for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
    for (const Token *token = p->first; token < p->end; token++)
      if (token->kind == TOKEN_NAME && token_is_among(token, SIGNS[i].names))
        refuse_stage(p->c, token->at, SIGNS[i].stage);
}

// Such a type is refused where it is used, for which its name is enough.
static TokenList without_type_arguments(TokenList tokens) {
  static const char *const TEMPLATES[] = {"coopmat",        "fcoopmatNV",   "icoopmatNV",
                                          "ucoopmatNV",     "coopvecNV",    "tensorARM",
                                          "tensorLayoutNV", "tensorViewNV", NULL};
  uint32_t kept = 0;
  for (uint32_t i = 0, open = 0; i < tokens.count; i++) {
    const Token *token = &tokens.items[i];
    if (token_is(token, "<") && (open || (kept > 0 && token_is_among(&tokens.items[kept - 1], TEMPLATES))))
      open++;
    if (!open || token->kind == TOKEN_END)
      tokens.items[kept++] = *token;
    else if (token_is(token, ">"))
      open--;
  }
  tokens.count = kept;
  return tokens;
}

const Node *layout_item(const Node *layout, const char *name) {
  for (uint32_t i = layout ? layout->children.count : 0; i-- > 0;)
    if (strcmp(layout->children.items[i]->name, name) == 0)
      return layout->children.items[i];
  return NULL;
}

// An item takes the place of any earlier one of its name, so a layout that gathers many stays short.
static Node *add_layout(Parser *p, Node *layout, const Node *more) {
  for (uint32_t i = 0; more && i < more->children.count; i++) {
    const Node *item = more->children.items[i];
    uint32_t kept = 0;
    for (uint32_t j = 0; j < layout->children.count; j++)
      if (strcmp(layout->children.items[j]->name, item->name) != 0)
        layout->children.items[kept++] = layout->children.items[j];
    layout->children.count = kept;
    check_limit(p->c, item->at, LIMIT_PARAMETERS, add_child(p, layout, item)->children.count);
  }
  return layout;
}

static void add_declaration(const Reader *r, const Node *node) {
  PUSH(r->p->c, r->syntax->declarations, node);
}

// To the checker it is a struct that holds an address, so that the blocks which have one keep their layout.
static void declare_reference(Reader *r, const Token *name) {
  Parser *p = r->p;
  void **known = slot_of(p->c, &r->references, name->text, name->size);
  if (*known)
    return;
  Node *address = new_node(p, NODE_TYPE, name->at), *field = new_node(p, NODE_DECLARATOR, name->at);
  address->name = TYPE_UINT64->name;
  field->name = REFERENCE_FIELD;
  add_child(p, add_child(p, field, add_child(p, address, NULL)), NULL);
  Node *type =
      add_child(p, named_node(p, NODE_TYPE, name), add_child(p, named_node(p, NODE_STRUCT, name), field));
  add_declaration(r, *known = add_child(p, new_node(p, NODE_DECLARATION, name->at), type));
}

static void parse_block_declaration(Reader *r, Qualifiers qualifiers) {
  Parser *p = r->p;
  const Token *name = advance(p);
  Node *block = named_node(p, NODE_INTERFACE, name);
  block->qualifiers = qualifiers.bits;
  Node *layout = new_node(p, NODE_LAYOUT, name->at);
  if (!layout_item(qualifiers.layout, "push_constant"))
    add_layout(p, layout, r->defaults[(qualifiers.bits & QUALIFIER_BUFFER) != 0]);
  block->layout = add_layout(p, layout, qualifiers.layout);
  if (accept_token(p, "{")) {
    do
      parse_members(p, block, parse_qualifiers(p));
    while (!accept_token(p, "}"));
  }
  if (is_name(p->token)) {
    Node *instance = named_node(p, NODE_NAME, advance(p));
    parse_dimensions(p, instance);
    block->instance = instance;
  }
  expect_token(p, ";");
  if (layout_item(layout, "buffer_reference"))
    declare_reference(r, name);
  else
    add_declaration(r, block);
}

static void parse_function_body(Reader *r, Node *function) {
  Parser *p = r->p;
  bool is_main = strcmp(function->name, "main") == 0;
  if (!accept_token(p, ";"))
    function->children.items[1] = parse_block(p);
  else if (is_main)
    return;
  if (is_main) {
    if (function->children.count > 2 || strcmp(function->children.items[0]->name, "void") != 0)
      fail(p->c, function->at, NULL, "a shader's main function is `void main()`");
    function->kind = NODE_KERNEL;
    function->layout = r->workgroup;
  }
  add_declaration(r, function);
}

static bool accept_intrinsic(Parser *p) {
  if (strncmp(p->token->text, "spirv_", strlen("spirv_")) != 0 || !token_is(peek(p, 1), "("))
    return false;
  while (p->token->kind != TOKEN_END && !accept_token(p, ")"))
    advance(p);
  return true;
}

static void parse_global(Reader *r) {
  Parser *p = r->p;
  if (looks_at(p, "kernel") && (token_is(peek(p, 1), "void") || token_is(peek(p, 1), "tile")))
    fail(p->c, p->token->at, "compile it with enki.kernel", "this is one of enki's kernels, not a shader");
  bool is_intrinsic = accept_intrinsic(p);
  Qualifiers qualifiers = parse_qualifiers(p);
  qualifiers.bits |= is_intrinsic ? QUALIFIER_INTRINSIC : 0;
  uint16_t bits = qualifiers.bits;
  if (bits && accept_token(p, ";")) {
    add_layout(p, bits & STORAGES ? r->defaults[(bits & QUALIFIER_BUFFER) != 0] : r->workgroup,
               qualifiers.layout);
    return;
  }
  if (bits & STAGE_VARIABLES)
    refuse_stage(p->c, p->token->at, "fragment");
  bool is_block = is_name(p->token) && (token_is(peek(p, 1), "{") || token_is(peek(p, 1), ";"));
  if (is_block && bits & QUALIFIER_SHARED)
    fail(p->c, p->token->at, "declare each as a `shared` variable", "enki has no blocks in shared memory");
  if (is_block && bits & STORAGES) {
    parse_block_declaration(r, qualifiers);
    return;
  }
  Node *node = parse_qualified(p, qualifiers);
  if (node->kind == NODE_FUNCTION)
    parse_function_body(r, node);
  else
    add_declaration(r, node);
}

const Syntax *parse_shader(Compilation *c, TokenList tokens) {
  Parser p = parser_new(c, without_type_arguments(tokens));
  p.is_shader = true;
  refuse_other_stages(&p);
  Reader r = {.p = &p, .syntax = NEW(c, Syntax), .workgroup = new_node(&p, NODE_LAYOUT, p.token->at)};
  for (size_t i = 0; i < COUNT_OF(r.defaults); i++)
    r.defaults[i] = new_node(&p, NODE_LAYOUT, p.token->at);
  while (p.token->kind != TOKEN_END)
    if (!accept_token(&p, ";") && !skip_precision(&p))
      parse_global(&r);
  r.syntax->end = p.token->at;
  return r.syntax;
}
