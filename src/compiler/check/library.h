// The kernel library (docs/library.md). Its code is in shaders/library, and a file is read when first needed.
#pragma once

#include "compiler/check/internal.h"

// library.c: what the library has. It comes after declarations.c and builtins.c.

// Whether the source has a function of this name, with a body or not.
bool declares_function(const Checker *checker, const char *name);

// The first form of GLSL's function, or of the library's if the source has none of that name; or NULL.
const BuiltinForm *visible_form(const Checker *checker, const char *name);

// The file that has the function for arguments of this scalar. NULL if devices have it, or nothing does.
const char *library_file(const char *name, const Type *scalar);

Declarations *read_library(Compilation *c, const char *file);

// The checker of the file that declares Random.
Checker *random_library(Checker *checker);

// NULL if the name is no constant of the library's.
const Expr *library_constant(Compilation *c, const char *name);

void offer_library_names(Suggestion *suggestion, unsigned kinds);

// scope.c

const Type *random_type(Checker *checker, Position at);

// library_call.c: it comes before call.c.

// The helper whose parameters have just the types of the call's operands.
const Routine *library_overload(Checker *library, const char *name, const Expr *call);

// Whether the expression is a value of the library's type Random.
bool is_random(Checker *checker, const Expr *expr);

// Whether a call to this name makes a Random.
bool names_random(const Checker *checker, const char *name);

// The operands of `call` are checked.
Expr *random_call(Checker *checker, Expr *call);

// `node` is a method or a field. The call that it gives has the method's name as its text.
Expr *random_member(Checker *checker, const Node *node, Expr *object);

// Fails if a call to a helper would leave a Random to give the same numbers again.
void refuse_copied_random(Checker *checker, const Expr *call);
