// What the checker's files for plain shaders share. They stand between types.c and expression.c.
#pragma once

#include "compiler/check/internal.h"

// layout.c

typedef struct {
  enum { RULE_STD140, RULE_STD430, RULE_SCALAR } rule;
  bool is_row_major;
  int64_t offset;     // -1 unless the source gives one
  uint32_t alignment; // 1, likewise
} Packing;

// Sets the member's offset and declared element, and adds it to the block's size and `alignment`.
void place_member(Compilation *c, Position at, Packing packing, Member *member, InterfaceBlock *block,
                  uint32_t *alignment);

// constants.c: specialization constants, and the size of a workgroup.

// The number that a layout gives a name, or `otherwise`.
int64_t layout_number(Checker *checker, const Node *layout, const char *name, int64_t otherwise);

// Notes in the declarations which constants the request sets, and the tile that follows from them.
void specialize(Checker *checker, const Node *main, const SourceRequest *request);

// Gives a constant the value that the request has for it, if any.
void apply_specialization(Compilation *c, const TopLevel *top, Symbol *constant);

// members.c

// Of a TopLevel that is a block's instance, a member or an opaque uniform.
Symbol *check_uniform(Checker *checker, const TopLevel *top);

// `params.n`, or NULL if the node's base is no block.
const Node *member_name(Checker *checker, const Node *node);

// The members' types are added to `types`.
Interface *describe_interface(Checker *checker, TypeTable *types);

// image.c

// Sets the format and the types of an image's member.
void describe_image(Checker *checker, const Node *declarator, Member *image);

// NULL if the call is to no function on images.
Expr *image_function(Checker *checker, const Node *node);

// dialect.c: where GLSL gives valid code another meaning than a kernel has, a shader keeps GLSL's.

Expr *glsl_literal(Compilation *c, const Node *node);
Expr *glsl_unary(Compilation *c, Position at, Operator op, Expr *value);
Expr *glsl_binary(Checker *checker, Position at, Operator op, Expr *left, Expr *right);

Expr *glsl_index(Checker *checker, const Expr *base, Expr *index);

// Of any other expression, once it is made.
Expr *glsl_result(Compilation *c, Expr *expr);
