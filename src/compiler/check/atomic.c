// Atomic operations. Both spellings become one expression.
#include "compiler/check/internal.h"

#include "base/numbers.h"

// Indexed by their bits.
static const char *const ORDERINGS[] = {"Relaxed", "Acquire", "Release", "AcqRel"};
_Static_assert(ORDER_ACQUIRE == 1 && ORDER_RELEASE == 2, "ORDERINGS is in this order");

// What an argument such as `Ordering.Acquire` names, or -1.
static int named_ordering(Checker *checker, const Node *node) {
  if (node->kind != NODE_FIELD || !is_free_name(checker, child(node, 0), "Ordering"))
    return -1;
  for (int i = 0; i < (int)COUNT_OF(ORDERINGS); i++)
    if (strcmp(node->name, ORDERINGS[i]) == 0)
      return i;
  fail(checker->c, node->at, CHOICES_HINT(checker->c, node->name, ORDERINGS), "there is no Ordering.%s",
       node->name);
}

static const char *quoted_name(Compilation *c, const Expr *object, const char *otherwise) {
  return object->root ? format(c, "'%s'", object->root->name) : otherwise;
}

// Whatever it is used on becomes atomic: see passes/leaves.c.
static void check_shader_object(Compilation *c, const Node *node, Expr *object) {
  const Symbol *root = as_value(c, object)->root;
  if (!root || !(root->kind == SYMBOL_MEMBER || root->kind == SYMBOL_SHARED || root->is_image) ||
      object->type->shape != SHAPE_SCALAR)
    fail(c, node->at, NULL, "%s works on one number in a buffer or in shared memory", node->name);
  check_can_be_atomic(c, node->at, object->type);
}

static void check_object(Checker *checker, const Node *node, AtomicOperation operation, Expr *object) {
  Compilation *c = checker->c;
  if (checker->declarations->is_shader) {
    check_shader_object(c, node, object);
  } else if (!is_atomic(object) && !(checker->find && object->root)) {
    bool is_shared = object->root && object->root->kind == SYMBOL_SHARED;
    fail(c, node->at, is_shared ? "declare it `shared atomic`" : "declare the parameter `atomic`",
         "%s needs an atomic, and %s is not one", node->name, quoted_name(c, object, "this"));
  }
  if (object->type->shape == SHAPE_ARRAY)
    as_value(c, object);
  const AtomicInfo *info = &ATOMIC_INFO[operation];
  if (atomic_takes(operation, object->type))
    return;
  if (info->takes == TAKES_INTEGERS)
    fail(c, node->at, NULL, "%s needs a 32- or 64-bit integer, not %s", info->name, object->type->name);
  fail(c, node->at, "fetch_update(f) works on any type",
       "%s needs an integer, a float, a double or a vector of them, not %s", info->name, object->type->name);
}

static Expr *start_atomic(Checker *checker, const Node *node, AtomicOperation operation, Expr *object,
                          uint8_t ordering) {
  Compilation *c = checker->c;
  check_object(checker, node, operation, object);
  if (operation == ATOMIC_LOAD && ordering & ORDER_RELEASE)
    fail(c, node->at, NULL, "a load can be Relaxed or Acquire");
  if (operation == ATOMIC_STORE && ordering & ORDER_ACQUIRE)
    fail(c, node->at, NULL, "a store can be Relaxed or Release");
  if (operation != ATOMIC_LOAD)
    as_target(c, object);
  bool gives_value = operation != ATOMIC_STORE && operation != ATOMIC_MERGE;
  Expr *atomic = new_expr(c, EXPR_ATOMIC, node->at, gives_value ? object->type : NULL, object, NULL);
  atomic->operation = operation;
  atomic->ordering = ordering;
  return atomic;
}

static Expr *add_operands(Checker *checker, const Node *node, Expr *atomic) {
  Compilation *c = checker->c;
  const Type *type = atomic->operands.items[0]->type;
  for (int i = 1; i <= ATOMIC_INFO[atomic->operation].operands; i++) {
    Expr *operand =
        convert_implicitly(c, check_value(checker, node->children.items[i]), type, " for this atomic");
    PUSH(c, atomic->operands, operand);
  }
  return atomic;
}

static Expr *operand_expr(Compilation *c, const Expr *like, uint32_t position) {
  Expr *operand = new_expr(c, EXPR_OPERAND, like->at, like->type, NULL, NULL);
  operand->position = position;
  return operand;
}

static bool takes_only_values(const Expr *call) {
  for (uint32_t i = 0; call->routine && i < call->routine->parameters.count; i++)
    if (call->routine->body && call->routine->parameters.items[i]->mode != MODE_CELL_IN)
      return false;
  return !call->builtin || !(call->builtin->outputs || call->builtin->is_subgroup);
}

// The call is resolved with the real operands, so that they take its types. They are then moved out of it.
static Expr *add_update(Checker *checker, const Node *node, Expr *atomic, uint32_t end) {
  Compilation *c = checker->c;
  const Node *function = child(node, 1);
  const char *name = ATOMIC_INFO[atomic->operation].name;
  Expr *object = atomic->operands.items[0];
  if (function->kind != NODE_NAME || !is_function(checker, function))
    fail(c, node->at, NULL, "%s's first argument is the name of a function", name);
  Expr *call = new_expr(c, EXPR_CALL, function->at, NULL, operand_expr(c, object, 0), NULL);
  for (uint32_t i = 2; i < end; i++) {
    Expr *operand = check_value(checker, node->children.items[i]);
    if (atomic->operation ==
        ATOMIC_MERGE) { // whatever the function takes, what is merged is an atomic's value
      operand = convert_implicitly(c, operand, object->type, " for this atomic");
      PUSH(c, atomic->operands, operand);
      operand = operand_expr(c, object, 1);
    }
    PUSH(c, call->operands, operand);
  }
  call = resolve_call(checker, function, call);
  if (!takes_only_values(call))
    fail(c, function->at, NULL, "%s needs a function of values alone, and '%s' is not one", name,
         function->name);
  atomic->update =
      convert_implicitly(c, as_value(c, call), object->type,
                         format(c, " for the result of %s's function '%s'", name, function->name));
  atomic->text = function->name;
  for (uint32_t i = 1; atomic->operation == ATOMIC_UPDATE && i < call->operands.count; i++) {
    PUSH(c, atomic->operands, call->operands.items[i]);
    call->operands.items[i] = operand_expr(c, call->operands.items[i], i);
  }
  return atomic;
}

static _Noreturn void refuse_method(Compilation *c, const Node *node, const Expr *object) {
  const char *hint = is_map(object) && !is_atomic(object) ? "a map has m[key] and m.contains(key)"
                     : is_atomic(object)                  ? CHOICES_HINT(c, node->name, ATOMIC_INFO)
                     : is_queue(object)                   ? "a queue has push(x) and try_push(x)"
                     : names_a_push(node)                 ? "declare the parameter `append`"
                                                          : NULL;
  fail(c, node->at, hint, "%s has no method '%s'", quoted_name(c, object, "this value"), node->name);
}

Expr *atomic_method(Checker *checker, const Node *node, Expr *object) {
  AtomicOperation operation = 0;
  while (operation < ATOMIC_OPERATION_COUNT && strcmp(node->name, ATOMIC_INFO[operation].name) != 0)
    operation++;
  if (operation == ATOMIC_OPERATION_COUNT || checker->declarations->is_shader)
    refuse_method(checker->c, node, object);
  uint32_t end = node->children.count;
  int ordering = end > 1 ? named_ordering(checker, node->children.items[end - 1]) : -1;
  end -= ordering >= 0;
  Expr *atomic = start_atomic(checker, node, operation, object, (uint8_t)(ordering < 0 ? 0 : ordering));
  if (operation == ATOMIC_UPDATE && end > 1)
    return add_update(checker, node, atomic, end);
  check_argument_count(checker->c, node, end - 1, (uint32_t)ATOMIC_INFO[operation].operands);
  return operation == ATOMIC_MERGE ? add_update(checker, node, atomic, end)
                                   : add_operands(checker, node, atomic);
}

Expr *atomic_function(Checker *checker, const Node *node, Expr *object) {
  for (AtomicOperation operation = 0; operation < ATOMIC_OPERATION_COUNT; operation++) {
    const AtomicInfo *info = &ATOMIC_INFO[operation];
    if (!info->glsl || strcmp(node->name, info->glsl) != 0)
      continue;
    uint32_t plain = 1 + (uint32_t)info->operands,
             scoped = plain + (operation == ATOMIC_COMPARE_EXCHANGE ? 5 : 3);
    if (node->children.count != scoped)
      check_argument_count(checker->c, node, node->children.count, plain);
    uint8_t ordering = check_semantics(checker, node, plain);
    object = object ? object : checker->expression(checker, child(node, 0));
    return add_operands(checker, node, start_atomic(checker, node, operation, object, ordering));
  }
  return NULL;
}
