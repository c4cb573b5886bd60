// The typed tree: what the checker makes of the syntax. Names are bound, overloads chosen and conversions
// written out, so whatever follows can trust it.
#pragma once

#include "compiler/constant.h"
#include "compiler/front/syntax.h"
#include "gpu/device.h"
#include "model/operations.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Routine Routine;

typedef enum {
  SYMBOL_LOCAL,
  SYMBOL_PARAMETER,
  SYMBOL_GLOBAL,
  SYMBOL_SHARED,   // wherever it is declared
  SYMBOL_EXTERNAL, // in support code
  SYMBOL_MEMBER,   // of a shader's Interface
  SYMBOL_BLOCK,    // the instance of a shader's block, which has no type
} SymbolKind;

typedef struct {
  SymbolKind kind;
  const char *name; // NULL for an unnamed parameter
  Position at;
  const Type *type; // for `T xs[]` and `T m[K]`, an array of T with a count of 0; for a queue, its item's
  const Type *key_type;
  uint8_t axes;    // of a grid, whose type is that of `T xs[]`; or 0
  Role role;       // of a parameter; `in` if a helper's has none
  Mode mode;       // of a parameter; a helper's plain ones are MODE_CELL_IN and MODE_CELL_OUT
  uint32_t member; // its number in the Interface
  bool is_atomic, is_precise;
  bool is_image, is_coherent, is_volatile; // in a shader
  bool is_written;         // anywhere but by its initializer, in whole or in part, or as an output of a call
  const Expr *initializer; // of a global; NULL means zero
  void *external;

  // The checker's own.
  const Constant *constant;  // of a `const` that folds: each use is an EXPR_CONSTANT, and nothing declares it
  const char *why_read_only; // or NULL
  bool is_per_cell;
} Symbol;

// One of GLSL's functions.
typedef struct {
  const char *name;
  uint8_t outputs;  // a bit for each `out` parameter
  bool is_subgroup; // its result depends on other lanes, or on which lane this is
  Feature feature;  // that it needs, or FEATURE_COUNT
} Builtin;

// NULL if there is none.
const Builtin *builtin_named(const char *name);

// What a cell can ask about itself. Each has the type of its name in `space`, or else of GLSL's variable.
typedef enum {
  FACT_POSITION, // ivec3
  FACT_INDEX,
  FACT_SIZE,
  FACT_INSIDE,    // bool, for the axes whose bits are set in `position`
  FACT_GLOBAL_ID, // the position, as an ivec3, asked in a way that makes the kernel know its tile
  FACT_CELL,
  FACT_CELL_INDEX,
  FACT_TILE,
  FACT_TILE_INDEX,
  FACT_TILE_SIZE,
  FACT_TILE_COUNTS, // ivec3
  FACT_SUBGROUP,
  FACT_SUBGROUP_COUNT,
  FACT_SUBGROUP_SIZE,
  FACT_SUBGROUP_LANE,
  FACT_SUBGROUP_MASK, // `text` is GLSL's name for it
} Fact;

typedef enum { AMONG_NONE, AMONG_SUBGROUP, AMONG_TILE, AMONG_DEVICE } Among;

enum { ORDER_ACQUIRE = 1, ORDER_RELEASE = 2 };

// Each with its operands in order. A "place" is a symbol under any number of indices, fields and swizzles.
typedef enum {
  EXPR_CONSTANT,
  EXPR_SYMBOL,
  EXPR_FACT,
  // Base, index of any integer type; or a map, and a key of its key type; or a grid, and a vector of integers
  // or one integer for each axis. With .is_clamped, a grid's index is first moved inside it.
  EXPR_INDEX,
  EXPR_FIELD,   // base; .position
  EXPR_SWIZZLE, // base, which is a scalar or a vector and no swizzle; .components, one for each of the type's
  EXPR_LENGTH,  // place, of an array with a count of 0
  EXPR_SIDES,   // place of a grid or an image
  EXPR_TEXEL,   // image, position: a place, whose type is the image's scalar whatever it holds
  EXPR_IMAGE_LOAD,  // texel
  EXPR_IMAGE_STORE, // texel, value
  EXPR_CONVERT,     // value, of the same shape
  // Arguments... For an array or a struct they have the types of its parts. For the others they are as GLSL's
  // constructors take them, of any scalar type.
  EXPR_CONSTRUCT,
  EXPR_UNARY, // value; .op. `not(v)` is one too.
  // Left, right; .op. Either may be a scalar where the other is not. They have the same scalar type, except
  // in a shift, and in a comparison of scalars or vectors, which compares the values of any two numbers.
  // `lessThan` and its kin are comparisons whose type is a vector.
  EXPR_BINARY,
  EXPR_COMMA,  // left, right
  EXPR_CHOICE, // condition, if true, if false
  // Place, value. With no `op` the value has the place's type. With one, the place's old value is converted
  // to the scalar `operating`, joined with the value as by EXPR_BINARY, and converted back. `x++` adds 1,
  // with .is_postfix.
  EXPR_ASSIGN,
  // Arguments...; .routine. That of an `in` parameter has the parameter's type. That of any other is a place,
  // whose scalar type may differ for an `out`; but an `in T xs[]` takes any array of T, place or not.
  EXPR_CALL,
  EXPR_BUILTIN, // arguments, as for a call...; .builtin. `output_types` are those of its `out` parameters.
  // Place of one atomic, operands of its type...; .operation, .ordering. The operands of fetch_update are
  // those after the function, of any type. For it and for merge, .text names the function, and .update is the
  // next value.
  EXPR_ATOMIC,
  EXPR_OPERAND,     // within an `update`: .position is 0 for the old value, and from 1 an operand
  EXPR_PUSH,        // place of a queue, item of its type; a bool for try_push
  EXPR_CONTAINS,    // place of a map, key of its key type
  EXPR_SYNCHRONIZE, // .waits, .orders, which is AMONG_NONE if the waiting does it all; .text is its name
  EXPR_ASSERT,      // condition; .text, or NULL
  EXPR_PRINT,       // scalars and vectors...; .text is the format, with no size letters left in it
} ExprKind;

// How far an expression's type is still open, because it comes from literals with no suffix.
typedef enum {
  FIRM,
  LOOSE_INTEGER, // a constant
  LOOSE_TREE,    // such as `1 << n`
  LOOSE_REAL,    // a float that would as soon be a double
} Looseness;

struct Expr {
  ExprKind kind;
  Position at;
  const Type *type;         // NULL if it gives no value
  const Constant *constant; // set, whatever its kind, if its value is known and it has no effects
  LIST(Expr *) operands;

  Operator op;
  Fact fact;
  AtomicOperation operation;
  Among waits, orders;
  uint32_t position;
  uint8_t components[4];
  uint8_t ordering;
  bool is_postfix, is_clamped;
  const char *text;
  const Type *operating, *output_types[2];
  Symbol *symbol;
  const Routine *routine;
  const Builtin *builtin;
  const Expr *update;

  // The checker's own.
  Symbol *root; // of a place
  Looseness looseness;
  bool is_pattern;       // a loose integer that stands for bits
  bool is_from_host;     // a loose integer from a table of names, where Lua holds a uint64_t as its bits
  bool has_long_literal; // a loose integer that is written with one of over 32 bits
  bool may_be_negative;  // of a loose integer or tree
  const Constant *exact; // a loose constant, before it is wrapped or rounded to its type
  const Type *fallback;  // the scalar that GLSL would have given it, if that differs
};

typedef enum {
  STMT_BLOCK,    // .statements
  STMT_DECLARE,  // .symbol, a local; .value of its type, or NULL for zero
  STMT_EVALUATE, // .value
  STMT_IF,       // .value, .body, .otherwise or NULL
  STMT_LOOP, // .value or NULL is its test; .step or NULL; .body; .tests_last. A block holds it and its start.
  STMT_SWITCH, // .value, of 32 or 64 bits; .statements, among which alone are its cases, the first of them
               // too
  STMT_CASE,   // .value is a constant of the switch's type, or NULL for `default`
  STMT_BREAK,
  STMT_CONTINUE,
  STMT_RETURN, // .value of the routine's type, or NULL
} StmtKind;

struct Stmt {
  StmtKind kind;
  Position at;
  Control control;
  bool tests_last;
  Symbol *symbol;
  const Expr *value, *step;
  const Stmt *body, *otherwise;
  LIST(const Stmt *) statements;
};

// A kernel or a helper. None calls itself.
struct Routine {
  const char *name;
  Position at;
  const Type *returns; // NULL for void
  LIST(Symbol *) parameters;
  const Stmt *body; // NULL if it is external
  bool is_precise;  // its result is, or it names a variable that is
  uint32_t tile[3]; // of a kernel; zeros unless it fixes one
  void *external;
};

// As `space.x` and `gl_WorkGroupID.x` do, which have a meaning in a flat space too.
static inline bool takes_x_of_fact(const Expr *expr) {
  if (expr->kind != EXPR_SWIZZLE || expr->type->shape != SHAPE_SCALAR || expr->components[0] != 0)
    return false;
  do
    expr = expr->operands.items[0];
  while (expr->kind == EXPR_CONVERT);
  return expr->kind == EXPR_FACT;
}
