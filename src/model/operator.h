// GLSL's operators, as the syntax, the typed tree and the IR all name them.
#pragma once

#include <stdbool.h>

typedef enum {
  OPERATOR_NONE,
  OPERATOR_PLUS, // unary
  OPERATOR_NEGATE,
  OPERATOR_NOT,
  OPERATOR_COMPLEMENT,
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_REMAINDER,
  OPERATOR_SHIFT_LEFT,
  OPERATOR_SHIFT_RIGHT,
  OPERATOR_BIT_AND,
  OPERATOR_BIT_OR,
  OPERATOR_BIT_XOR,
  OPERATOR_LESS,
  OPERATOR_GREATER,
  OPERATOR_LESS_EQUAL,
  OPERATOR_GREATER_EQUAL,
  OPERATOR_EQUAL,
  OPERATOR_NOT_EQUAL,
  OPERATOR_AND,
  OPERATOR_OR,
  OPERATOR_XOR,
  OPERATOR_COUNT
} Operator;

typedef struct {
  const char *symbol;
  int precedence;            // higher binds tighter; 0 for a unary operator
  const char *per_component; // the function that does the same to each component of a vector, or NULL
} OperatorInfo;

extern const OperatorInfo OPERATOR_INFO[OPERATOR_COUNT];

static inline bool operator_compares(Operator op) {
  return op >= OPERATOR_LESS && op <= OPERATOR_NOT_EQUAL;
}

static inline bool operator_shifts(Operator op) {
  return op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
}

static inline bool operator_divides(Operator op) {
  return op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER;
}

// The comparison that gives the same answer with its operands swapped.
Operator operator_mirrored(Operator op);

// The comparison of integers that gives the other answer.
Operator operator_negated(Operator op);
