#include "model/operator.h"

#include <stddef.h>

const OperatorInfo OPERATOR_INFO[OPERATOR_COUNT] = {
    [OPERATOR_NONE] = {"", 0, NULL},
    [OPERATOR_PLUS] = {"+", 0, NULL},
    [OPERATOR_NEGATE] = {"-", 0, NULL},
    [OPERATOR_NOT] = {"!", 0, "not"},
    [OPERATOR_COMPLEMENT] = {"~", 0, NULL},
    [OPERATOR_ADD] = {"+", 10, NULL},
    [OPERATOR_SUBTRACT] = {"-", 10, NULL},
    [OPERATOR_MULTIPLY] = {"*", 11, NULL},
    [OPERATOR_DIVIDE] = {"/", 11, NULL},
    [OPERATOR_REMAINDER] = {"%", 11, NULL},
    [OPERATOR_SHIFT_LEFT] = {"<<", 9, NULL},
    [OPERATOR_SHIFT_RIGHT] = {">>", 9, NULL},
    [OPERATOR_BIT_AND] = {"&", 6, NULL},
    [OPERATOR_BIT_OR] = {"|", 4, NULL},
    [OPERATOR_BIT_XOR] = {"^", 5, NULL},
    [OPERATOR_LESS] = {"<", 8, "lessThan"},
    [OPERATOR_GREATER] = {">", 8, "greaterThan"},
    [OPERATOR_LESS_EQUAL] = {"<=", 8, "lessThanEqual"},
    [OPERATOR_GREATER_EQUAL] = {">=", 8, "greaterThanEqual"},
    [OPERATOR_EQUAL] = {"==", 7, "equal"},
    [OPERATOR_NOT_EQUAL] = {"!=", 7, "notEqual"},
    [OPERATOR_AND] = {"&&", 3, NULL},
    [OPERATOR_OR] = {"||", 1, NULL},
    [OPERATOR_XOR] = {"^^", 2, NULL},
};

Operator operator_mirrored(Operator op) {
  static const Operator MIRRORED[] = {OPERATOR_GREATER,    OPERATOR_LESS,  OPERATOR_GREATER_EQUAL,
                                      OPERATOR_LESS_EQUAL, OPERATOR_EQUAL, OPERATOR_NOT_EQUAL};
  return MIRRORED[op - OPERATOR_LESS];
}

Operator operator_negated(Operator op) {
  static const Operator NEGATED[] = {OPERATOR_GREATER_EQUAL, OPERATOR_LESS_EQUAL, OPERATOR_GREATER,
                                     OPERATOR_LESS,          OPERATOR_NOT_EQUAL,  OPERATOR_EQUAL};
  return NEGATED[op - OPERATOR_LESS];
}
