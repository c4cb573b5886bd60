// Barriers, fences, and the arguments of GL_KHR_memory_scope_semantics.
#include "compiler/check/internal.h"

#include "base/numbers.h"

enum { SCOPE_DEVICE = 1, SCOPE_WORKGROUP, SCOPE_SUBGROUP, SCOPE_INVOCATION, SCOPE_QUEUE_FAMILY };
enum { ACQUIRE = 0x2, RELEASE = 0x4, ACQUIRE_RELEASE = 0x8 };

static const struct {
  const char *name;
  int value;
} CONSTANTS[] = {
    {"gl_ScopeDevice", SCOPE_DEVICE},
    {"gl_ScopeWorkgroup", SCOPE_WORKGROUP},
    {"gl_ScopeSubgroup", SCOPE_SUBGROUP},
    {"gl_ScopeInvocation", SCOPE_INVOCATION},
    {"gl_ScopeQueueFamily", SCOPE_QUEUE_FAMILY},
    {"gl_SemanticsRelaxed", 0},
    {"gl_SemanticsAcquire", ACQUIRE},
    {"gl_SemanticsRelease", RELEASE},
    {"gl_SemanticsAcquireRelease", ACQUIRE_RELEASE},
    {"gl_SemanticsMakeAvailable", 0x2000},
    {"gl_SemanticsMakeVisible", 0x4000},
    {"gl_SemanticsVolatile", 0x8000},
    {"gl_StorageSemanticsNone", 0},
    {"gl_StorageSemanticsBuffer", 0x40},
    {"gl_StorageSemanticsShared", 0x100},
    {"gl_StorageSemanticsImage", 0x800},
};

typedef struct {
  const char *name;
  Among waits, orders;
  uint32_t arguments; // when it is given scopes and semantics
} Synchronizer;

static const Synchronizer SYNCHRONIZERS[] = {
    {"barrier", AMONG_TILE, AMONG_NONE, 0},
    {"controlBarrier", AMONG_NONE, AMONG_NONE, 4},
    {"subgroupBarrier", AMONG_SUBGROUP, AMONG_NONE, 0},
    {"memoryBarrier", AMONG_NONE, AMONG_DEVICE, 3},
    {"memoryBarrierBuffer", AMONG_NONE, AMONG_DEVICE, 0},
    {"memoryBarrierImage", AMONG_NONE, AMONG_DEVICE, 0},
    {"memoryBarrierShared", AMONG_NONE, AMONG_TILE, 0},
    {"groupMemoryBarrier", AMONG_NONE, AMONG_TILE, 0},
    {"subgroupMemoryBarrier", AMONG_NONE, AMONG_SUBGROUP, 0},
    {"subgroupMemoryBarrierBuffer", AMONG_NONE, AMONG_SUBGROUP, 0},
    {"subgroupMemoryBarrierImage", AMONG_NONE, AMONG_SUBGROUP, 0},
    {"subgroupMemoryBarrierShared", AMONG_NONE, AMONG_SUBGROUP, 0},
};

Expr *memory_constant(Compilation *c, const Node *node) {
  for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
    if (strcmp(node->name, CONSTANTS[i].name) == 0)
      return constant_expr(c, node->at, constant_integer(c, TYPE_INT, CONSTANTS[i].value));
  return NULL;
}

static ExactInteger constant_argument(Checker *checker, const Node *call, uint32_t position) {
  return check_integer(checker, call->children.items[position],
                       "a scope or semantics must be a constant, such as gl_ScopeWorkgroup");
}

static Among scope_argument(Checker *checker, const Node *call, uint32_t position) {
  static const Among AMONG[] = {[SCOPE_DEVICE] = AMONG_DEVICE,
                                [SCOPE_WORKGROUP] = AMONG_TILE,
                                [SCOPE_SUBGROUP] = AMONG_SUBGROUP,
                                [SCOPE_INVOCATION] = AMONG_NONE,
                                [SCOPE_QUEUE_FAMILY] = AMONG_DEVICE};
  ExactInteger scope = constant_argument(checker, call, position);
  if (scope < SCOPE_DEVICE || scope > SCOPE_QUEUE_FAMILY)
    fail(checker->c, call->children.items[position]->at, NULL,
         "this must be a scope, such as gl_ScopeWorkgroup");
  return AMONG[scope];
}

uint8_t check_semantics(Checker *checker, const Node *node, uint32_t first) {
  ExactInteger semantics = 0;
  for (uint32_t i = first; i < node->children.count; i++) {
    ExactInteger value = constant_argument(checker, node, i);
    semantics = i == first + 2 ? value : semantics;
  }
  return (semantics & (ACQUIRE | ACQUIRE_RELEASE) ? ORDER_ACQUIRE : 0) |
         (semantics & (RELEASE | ACQUIRE_RELEASE) ? ORDER_RELEASE : 0);
}

static void read_scopes(Checker *checker, const Node *node, Expr *made) {
  uint32_t memory_scope = node->children.count - 3;
  if (memory_scope > 0) {
    made->waits = scope_argument(checker, node, 0);
    if (made->waits != AMONG_TILE && made->waits != AMONG_SUBGROUP)
      fail(checker->c, node->at, NULL,
           "a barrier waits for a workgroup or a subgroup, not for anything else");
  }
  Among among = scope_argument(checker, node, memory_scope);
  constant_argument(checker, node, memory_scope + 1);
  bool orders = constant_argument(checker, node, memory_scope + 2) != 0;
  // A barrier orders memory among those who wait at it anyway.
  made->orders = orders && among != made->waits ? among : AMONG_NONE;
}

Expr *synchronizer(Checker *checker, const Node *node) {
  for (const Synchronizer *row = SYNCHRONIZERS; row < SYNCHRONIZERS + COUNT_OF(SYNCHRONIZERS); row++) {
    if (strcmp(node->name, row->name) != 0)
      continue;
    Expr *made = new_expr(checker->c, EXPR_SYNCHRONIZE, node->at, NULL, NULL, NULL);
    made->text = row->name;
    made->waits = row->waits;
    made->orders = row->orders;
    if (node->children.count || !(row->waits || row->orders)) {
      check_argument_count(checker->c, node, node->children.count, row->arguments);
      read_scopes(checker, node, made);
    }
    return made;
  }
  return NULL;
}

void offer_synchronizers(Suggestion *suggestion) {
  for (size_t i = 0; i < COUNT_OF(SYNCHRONIZERS); i++)
    suggestion_offer(suggestion, SYNCHRONIZERS[i].name);
}
