// What the files of lowering share.
#pragma once

#include "compiler/lower/lower.h"

// A loop or a switch that is being lowered.
typedef struct Breakable Breakable;
struct Breakable {
  Breakable *outer;
  Inst *inst;
  const Expr *step; // of a loop, if each `continue` is to take it
  Inst *exit;       // of a switch: the place that says what to do after it
  bool returns, continues;
};

// The function that is being lowered.
typedef struct {
  Builder b;
  Function *function;
  Breakable *breakable;
  Inst *result;    // the place of a value that is returned from inside a switch
  Inst **operands; // of a fetch_update
} Scope;

typedef struct Lowering Lowering;
struct Lowering {
  Unit *unit;
  Table bindings;    // from each symbol to its place, or to its value if it never changes
  Function *restart; // gives the globals their first values
  bool is_support;
  Scope scope;
  // These lead back up, to statement.c and expression.c.
  void (*lower_body)(Lowering *l, const Stmt *body);
  Inst *(*lower_value)(Lowering *l, const Expr *expr);
};

// members.c

// The variable of a new parameter.
Inst *make_member(Lowering *l, const Symbol *symbol);

// A member that is no array is the one element of its parameter, unless it is given as a value.
Inst *member_place(Lowering *l, const Symbol *symbol, Inst *memory);

// The type of a member that is an array with a size, if the place is that of its parameter; or NULL.
const Type *fixed_array_at(const Inst *place);

// symbols.c

void bind_symbol(Lowering *l, const Symbol *symbol, Inst *inst);

// Its place or its value. A global or a shared variable is made when first needed.
Inst *symbol_binding(Lowering *l, const Symbol *symbol);

// Binds a local or a parameter to a value, or to a new variable that holds it.
void declare_symbol(Lowering *l, const Symbol *symbol, Inst *value, bool needs_variable);

// Starts to lower into a new function. Gives the scope to go back to.
Scope enter_function(Lowering *l, const char *name, Position at, const Type *returns);

// Gives the function.
Function *leave_function(Lowering *l, Scope outer);

Inst *lower_fact(Lowering *l, const Expr *expr);

// operators.c: these take values, and leave no arithmetic on matrices.

Inst *lower_unary(Lowering *l, Operator op, Inst *value);
Inst *lower_binary(Lowering *l, Operator op, Inst *left, Inst *right);

// `==` or `!=` on whole values.
Inst *lower_equality(Lowering *l, Operator op, Inst *left, Inst *right);

Inst *lower_construct(Lowering *l, const Type *type, uint32_t count, Inst **arguments);
Inst *lower_builtin(Lowering *l, const Expr *call, Inst **arguments);

// call.c

// Whether a helper can get at it only through an argument.
static inline bool is_out_of_reach(const Variable *variable) {
  return variable->storage <= STORAGE_PRIVATE && !variable->is_global;
}

// What can be assigned to: a place, or some of its components.
typedef struct {
  Inst *place;
  const Expr *swizzle;
} Target;

Inst *lower_swizzle(Lowering *l, Inst *value, const Expr *swizzle);
Inst *read_target(Lowering *l, Target target);
void write_target(Lowering *l, Target target, Inst *value);

// An argument is a value or a target. Only `place` is set for a value.
Inst *lower_call(Lowering *l, const Expr *call, const Target *arguments);

// `arguments` is needed only for those that are passed by name.
Function *routine_instance(Lowering *l, const Routine *routine, Inst *const *named);

// grid.c

// The place of an EXPR_INDEX or an EXPR_TEXEL, given its other operands.
Inst *lower_grid_element(Lowering *l, const Expr *expr, Inst *grid, Inst *const *indices);

// image.c

Inst *lower_image_load(Lowering *l, const Type *seen, Inst *texel);
void lower_image_store(Lowering *l, Inst *texel, Inst *seen);

// expression.c

// NULL if it gives none.
Inst *lower_value(Lowering *l, const Expr *expr);

// statement.c

void lower_body(Lowering *l, const Stmt *body);
