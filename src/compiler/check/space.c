#include "compiler/check/internal.h"

#include "base/numbers.h"

typedef struct {
  const char *name;
  Fact fact;
  const Type *type; // of the fact
} Named;

#define IVEC3 TYPE_VECTOR(INT, 3)

// The names of the position are swizzles of it.
static const Named FIELDS[] = {
    {"x", FACT_POSITION, IVEC3},
    {"y", FACT_POSITION, IVEC3},
    {"z", FACT_POSITION, IVEC3},
    {"xy", FACT_POSITION, IVEC3},
    {"xyz", FACT_POSITION, IVEC3},
    {"index", FACT_INDEX, TYPE_INT},
    {"size", FACT_SIZE, IVEC3},
    {"cell", FACT_CELL, IVEC3},
    {"cell_index", FACT_CELL_INDEX, TYPE_INT},
    {"tile", FACT_TILE, IVEC3},
    {"tile_index", FACT_TILE_INDEX, TYPE_INT},
    {"tile_size", FACT_TILE_SIZE, IVEC3},
};

// GLSL has them all unsigned.
static const Named VARIABLES[] = {
    {"gl_GlobalInvocationID", FACT_GLOBAL_ID, IVEC3},
    {"gl_LocalInvocationID", FACT_CELL, IVEC3},
    {"gl_LocalInvocationIndex", FACT_CELL_INDEX, TYPE_INT},
    {"gl_WorkGroupID", FACT_TILE, IVEC3},
    {"gl_WorkGroupSize", FACT_TILE_SIZE, IVEC3},
    {"gl_NumWorkGroups", FACT_TILE_COUNTS, IVEC3},
    {"gl_SubgroupID", FACT_SUBGROUP, TYPE_UINT},
    {"gl_NumSubgroups", FACT_SUBGROUP_COUNT, TYPE_UINT},
    {"gl_SubgroupSize", FACT_SUBGROUP_SIZE, TYPE_UINT},
    {"gl_SubgroupInvocationID", FACT_SUBGROUP_LANE, TYPE_UINT},
    {"gl_SubgroupEqMask", FACT_SUBGROUP_MASK, TYPE_VECTOR(UINT, 4)},
    {"gl_SubgroupGeMask", FACT_SUBGROUP_MASK, TYPE_VECTOR(UINT, 4)},
    {"gl_SubgroupGtMask", FACT_SUBGROUP_MASK, TYPE_VECTOR(UINT, 4)},
    {"gl_SubgroupLeMask", FACT_SUBGROUP_MASK, TYPE_VECTOR(UINT, 4)},
    {"gl_SubgroupLtMask", FACT_SUBGROUP_MASK, TYPE_VECTOR(UINT, 4)},
};

static const struct {
  const char *name;
  uint32_t axes;
} METHODS[] = {{"in_bounds", 7}, {"in_bounds_x", 1}, {"in_bounds_y", 2}, {"in_bounds_z", 4}};

// 0 if there is no such method.
static uint32_t axes_asked(const char *name) {
  for (size_t i = 0; i < COUNT_OF(METHODS); i++)
    if (strcmp(name, METHODS[i].name) == 0)
      return METHODS[i].axes;
  return 0;
}

static Expr *fact_expr(Checker *checker, Position at, const Named *named) {
  Compilation *c = checker->c;
  Expr *expr = new_expr(c, EXPR_FACT, at, named->type, NULL, NULL);
  expr->fact = named->fact;
  expr->text = named->name;
  if (named->fact == FACT_TILE_SIZE && checker->tile[0]) {
    const Constant *sizes[3];
    for (int axis = 0; axis < 3; axis++)
      sizes[axis] = constant_integer(c, TYPE_INT, checker->tile[axis]);
    expr->constant = constant_of_components(c, IVEC3, sizes);
  }
  return expr;
}

Expr *space_field(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
    if (strcmp(node->name, FIELDS[i].name) == 0) {
      Expr *fact = fact_expr(checker, node->at, &FIELDS[i]);
      return fact->fact == FACT_POSITION ? field_of(checker, node, fact) : fact;
    }
  const char *hint = axes_asked(node->name) ? format(c, "call it: space.%s()", node->name)
                                            : CHOICES_HINT(c, node->name, FIELDS);
  fail(c, node->at, hint, "space has no field '%s'", node->name);
}

Expr *space_method(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  Expr *expr = fact_expr(checker, node->at, &(Named){node->name, FACT_INSIDE, TYPE_BOOL});
  expr->position = axes_asked(node->name);
  if (!expr->position)
    fail(c, node->at, CHOICES_HINT(c, node->name, METHODS), "space has no method '%s'", node->name);
  check_argument_count(c, node, node->children.count - 1, 0);
  return expr;
}

Expr *glsl_variable(Checker *checker, const Node *node) {
  for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
    if (strcmp(node->name, VARIABLES[i].name) == 0)
      return with_scalar(checker->c, fact_expr(checker, node->at, &VARIABLES[i]), TYPE_UINT);
  return NULL;
}

void offer_glsl_variables(Suggestion *suggestion) {
  for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
    suggestion_offer(suggestion, VARIABLES[i].name);
}
