// Lua's operators on vecs, as terms: Lua's meaning, in the types that NumPy would choose.
#pragma once

#include "model/term.h"

typedef enum {
  ARITHMETIC_ADD,
  ARITHMETIC_SUBTRACT,
  ARITHMETIC_MULTIPLY,
  ARITHMETIC_NEGATE,
  ARITHMETIC_FLOOR_DIVIDE,
  ARITHMETIC_MODULO,
  ARITHMETIC_DIVIDE,
  ARITHMETIC_POWER,
  ARITHMETIC_AND,
  ARITHMETIC_OR,
  ARITHMETIC_XOR,
  ARITHMETIC_NOT,
  ARITHMETIC_SHIFT_LEFT,
  ARITHMETIC_SHIFT_RIGHT,
  ARITHMETIC_COUNT
} Arithmetic;

typedef struct {
  const char *event, *symbol; // Lua's
  uint32_t sides;
} ArithmeticInfo;

extern const ArithmeticInfo ARITHMETIC_INFO[ARITHMETIC_COUNT];

// A vec's element; or a Lua value, of int64_ts or doubles, which takes the other side's type if it can.
typedef struct {
  const Type *type;
  const Number *parts; // NULL for a vec
} Side;

enum { ARITHMETIC_TEXT_SIZE = 512 };

// At least one side is a vec, and those are the term's operands, in order. The term points into `text`.
bool arithmetic_term(Arithmetic operation, const Side *sides, const GpuInfo *device, Term *term,
                     char text[ARITHMETIC_TEXT_SIZE], Error *error);
