// Values known at compile time, and arithmetic on them. It follows "Numbers" in docs/kernels.md, so folding
// changes no result.
#pragma once

#include "compiler/compilation.h"
#include "model/operator.h"
#include "os/extensions.h"

typedef struct Constant Constant;

struct Constant {
  const Type *type;
  Number number;                // of a scalar: a bool is 0 or 1, and a float is already rounded to one
  const Constant *const *parts; // of any other type; NULL if all are zero
};

// Holds any value of any integer type.
typedef Int128 ExactInteger;

// Of an integer or a bool.
ExactInteger constant_exact(const Constant *scalar);

// Any operator but a comparison, on values of up to 64 bits. A unary one ignores `b`, and a divisor is not 0.
// A result that is far past 64 bits is right only in its sign and its low 64.
ExactInteger exact_arithmetic(Operator op, ExactInteger a, ExactInteger b);

// Wraps an integer, or rounds a float, to the scalar type.
const Constant *constant_scalar(Compilation *c, const Type *scalar, Number number);

// Of any scalar or vector type, with this value in each component.
const Constant *constant_integer(Compilation *c, const Type *type, int64_t value);
const Constant *constant_real(Compilation *c, const Type *type, double value);

const Constant *constant_zero(Compilation *c, const Type *type);

// `parts` has one for each part of the type, and is kept.
const Constant *constant_of_parts(Compilation *c, const Type *type, const Constant *const *parts);

const Constant *constant_part(Compilation *c, const Constant *whole, uint32_t position);

// To a type of the same shape.
const Constant *constant_convert(Compilation *c, const Constant *value, const Type *type);

// These work on each component of scalars and vectors. Both operands have as many components, and the same
// scalar type unless the operator shifts or compares. A comparison gives a bool for each component.
const Constant *constant_unary(Compilation *c, Operator op, const Constant *value);
// NULL if it divides an integer by zero.
const Constant *constant_binary(Compilation *c, Operator op, const Constant *left, const Constant *right);
