// The elements of a vec that may be pending. src/runtime/chain.c writes the include "chain", which has PARAMETERS
// and TERMS; and for each of X, Y and KEPT that exists, its _TYPE, and either its _TERM or its _INPUT.
//
// A kernel starts its parameters with CELLS, and reads X, Y and IS_KEPT; or with ARRAYS, and reads X_AT(i) and
// IS_KEPT_AT(i). Neither list needs a comma after it, and Lua passes the chain for either.
#include "algorithms/operators.glsl"
#include "chain"

#define AS_CELL(T, name) in T name,
#define AS_ARRAY(T, name) in T name[],
#define AS_UNIFORM(T, name) uniform T name,
#define AS_VALUE(T, name) T name,
#define BY_NAME(T, name) name,
#define AT_PLACE(T, name) name[place],

#define CELLS PARAMETERS(AS_CELL, AS_UNIFORM)
#define ARRAYS PARAMETERS(AS_ARRAY, AS_UNIFORM)
// For a helper that reads the arrays, and for a call to it.
#define TAKES_ARRAYS PARAMETERS(AS_ARRAY, AS_VALUE)
#define PASS_ARRAYS PARAMETERS(BY_NAME, BY_NAME)

// Being precise, no two terms share a rounding, so a value is the same whether or not its operands were settled.
#define COMPUTES(T, name, value)                                             \
  precise T name(PARAMETERS(AS_VALUE, AS_VALUE) int index) { TERMS return value; } \
  T name##_at(TAKES_ARRAYS int place) { return name(PARAMETERS(AT_PLACE, BY_NAME) place); }

#ifdef X_TERM
COMPUTES(X_TYPE, chain_x, X_TERM)
#define X chain_x(PASS_ARRAYS space.index)
#define X_AT(place) chain_x_at(PASS_ARRAYS place)
#else
#define X X_INPUT
#define X_AT(place) X_INPUT[place]
#endif

#if defined(Y_TERM)
COMPUTES(Y_TYPE, chain_y, Y_TERM)
#define Y chain_y(PASS_ARRAYS space.index)
#elif defined(Y_INPUT)
#define Y Y_INPUT
#endif

#if defined(KEPT_TERM)
COMPUTES(bool, chain_keeps, KEPT_TERM)
#define IS_KEPT chain_keeps(PASS_ARRAYS space.index)
#define IS_KEPT_AT(place) chain_keeps_at(PASS_ARRAYS place)
#elif defined(KEPT_INPUT)
#define IS_KEPT KEPT_INPUT
#define IS_KEPT_AT(place) KEPT_INPUT[place]
#else
#define IS_KEPT true
#endif

// A reduction starts its parameters with REDUCED, and asks COUNTS() in place of IS_KEPT.
#ifdef KEPT_TYPE
#define REDUCED CELLS atomic uint kept,
bool counts(bool is_kept, atomic uint kept) {
  if (is_kept) kept.inc();
  return is_kept;
}
#define COUNTS() counts(IS_KEPT, kept)
#else
#define REDUCED CELLS
#define COUNTS() true
#endif
