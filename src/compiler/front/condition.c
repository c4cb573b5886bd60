#include "compiler/front/condition.h"

#include "compiler/front/parser.h"

typedef struct {
  Compilation *c;
  const Token *directive;
} Condition;

static _Noreturn void refuse(const Condition *condition, Position at, const char *hint) {
  fail(condition->c, at, hint, "#%s needs one integer expression", condition->directive->text);
}

static int64_t shifted(Operator op, int64_t value, uint64_t count) {
  if (op == OPERATOR_SHIFT_LEFT)
    return count < 64 ? (int64_t)((uint64_t)value << count) : 0;
  return value >> (count < 64 ? count : 63);
}

// Any operator that does not divide. A unary one takes `b`.
static int64_t apply(Operator op, int64_t a, int64_t b) {
  switch (op) {
  case OPERATOR_NOT:
    return !b;
  case OPERATOR_COMPLEMENT:
    return ~b;
  case OPERATOR_PLUS:
  case OPERATOR_ADD:
    return (int64_t)((uint64_t)a + (uint64_t)b);
  case OPERATOR_NEGATE:
  case OPERATOR_SUBTRACT:
    return (int64_t)((uint64_t)a - (uint64_t)b);
  case OPERATOR_MULTIPLY:
    return (int64_t)((uint64_t)a * (uint64_t)b);
  case OPERATOR_SHIFT_LEFT:
  case OPERATOR_SHIFT_RIGHT:
    return shifted(op, a, b);
  case OPERATOR_BIT_AND:
    return a & b;
  case OPERATOR_BIT_OR:
    return a | b;
  case OPERATOR_BIT_XOR:
    return a ^ b;
  case OPERATOR_LESS:
    return a < b;
  case OPERATOR_GREATER:
    return a > b;
  case OPERATOR_LESS_EQUAL:
    return a <= b;
  case OPERATOR_GREATER_EQUAL:
    return a >= b;
  case OPERATOR_EQUAL:
    return a == b;
  case OPERATOR_NOT_EQUAL:
    return a != b;
  case OPERATOR_AND:
    return a && b;
  case OPERATOR_OR:
    return a || b;
  default:
    return !a != !b;
  }
}

static int64_t divided(const Condition *condition, const Node *node, int64_t a, int64_t b) {
  if (b == 0)
    refuse(condition, node->at, "this divides by zero");
  if (b == -1) // the least number would trap
    return node->op == OPERATOR_DIVIDE ? apply(OPERATOR_NEGATE, 0, a) : 0;
  return node->op == OPERATOR_DIVIDE ? a / b : a % b;
}

static int64_t evaluate(const Condition *condition, const Node *node) {
  const Node *const *operands = node->children.items;
  if (node->kind == NODE_INTEGER)
    return (int64_t)node->integer;
  if (node->kind == NODE_UNARY)
    return apply(node->op, 0, evaluate(condition, operands[0]));
  if (node->kind == NODE_CHOICE)
    return evaluate(condition, operands[evaluate(condition, operands[0]) ? 1 : 2]);
  if (node->kind != NODE_BINARY)
    refuse(condition, node->at, NULL);
  int64_t left = evaluate(condition, operands[0]);
  if (node->op == (left ? OPERATOR_OR : OPERATOR_AND))
    return left != 0;
  int64_t right = evaluate(condition, operands[1]);
  return operator_divides(node->op) ? divided(condition, node, left, right) : apply(node->op, left, right);
}

bool condition_holds(Macros *macros, const Token *directive, TokenSpan line) {
  if (token_is(directive, "ifdef") || token_is(directive, "ifndef"))
    return macros_has(macros, directive, line) == token_is(directive, "ifdef");
  Compilation *c = macros->c;
  TokenList tokens = {0};
  macros_expand(macros, line, directive, &tokens);
  for (uint32_t i = 0; i < tokens.count; i++)
    if (tokens.items[i].kind == TOKEN_NAME)
      tokens.items[i] = number_token(c, tokens.items[i].at, token_is(&tokens.items[i], "true"));
  PUSH(c, tokens, ((Token){.text = "", .at = position_after(line.end - 1), .kind = TOKEN_END}));

  Condition condition = {c, directive};
  Parser parser = parser_new(c, tokens);
  parser.is_in_directive = true;
  const Node *expression = parse_expression(&parser);
  if (parser.token->kind != TOKEN_END)
    refuse(&condition, parser.token->at, NULL);
  return evaluate(&condition, expression) != 0;
}
