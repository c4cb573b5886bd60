// The top level of a source: its declarations, functions and kernels.
#include "compiler/front/front.h"

#include "compiler/front/parser.h"
#include "compiler/front/preprocess.h"

static const char NOT_A_SHADER[] =
    "compile a shader as it is with enki.shader or enki.load_shader; a kernel is "
    "written `kernel void name(in float x, out float y) { ... }`";

static NodeList parse_tile(Parser *p) {
  NodeList sides = {0};
  expect_token(p, "(");
  do {
    const Node *side = parse_assignment(p);
    PUSH(p->c, sides, side);
  } while (sides.count < 3 && accept_token(p, ","));
  expect_token(p, ")");
  return sides;
}

// After the word `kernel`.
static Node *parse_kernel(Parser *p) {
  NodeList tile = accept_token(p, "tile") ? parse_tile(p) : (NodeList){0};
  if (!accept_token(p, "void"))
    fail(p->c, p->token->at, "give results through an `out` or `atomic` parameter", "a kernel returns void");
  Node *kernel = named_node(p, NODE_KERNEL, expect_name(p, "the kernel's name"));
  kernel->dimensions = tile;
  parse_parameters(p, add_child(p, kernel, NULL));
  kernel->children.items[1] = parse_block(p);
  return kernel;
}

static Node *parse_global(Parser *p) {
  if (looks_at(p, "layout") && token_is(peek(p, 1), "("))
    fail(p->c, p->token->at, NOT_A_SHADER, "this is a shader's layout declaration");
  if (accept_token(p, "kernel"))
    return parse_kernel(p);
  Node *node = parse_declaration(p);
  if (node->kind != NODE_FUNCTION)
    return node;
  if (strcmp(node->name, "main") == 0)
    fail(p->c, node->at, NOT_A_SHADER, "this is a shader's main function, not a kernel");
  if (!accept_token(p, ";"))
    node->children.items[1] = parse_block(p);
  return node;
}

static void refuse_path(Compilation *c, const SourceRequest *request, Position at) {
  if (request->text && strchr(at.file->text, '.') && !strpbrk(at.file->text, "\n;{("))
    fail(c, at, request->is_shader ? "enki.load_shader reads a file" : "enki.load reads a file",
         "this is a file's name, and not its source");
}

const Syntax *read_source(Compilation *c, const SourceRequest *request) {
  TokenList tokens = preprocess(c, request);
  refuse_path(c, request, tokens.items[0].at);
  if (request->is_shader)
    return parse_shader(c, tokens);
  Parser p = parser_new(c, tokens);
  Syntax *syntax = NEW(c, Syntax);
  while (p.token->kind != TOKEN_END) {
    if (accept_token(&p, ";") || skip_precision(&p))
      continue;
    const Node *declaration = parse_global(&p);
    PUSH(c, syntax->declarations, declaration);
  }
  syntax->end = p.token->at;
  return syntax;
}
